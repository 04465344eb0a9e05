"""Pages are compared with the PDF itself: its ink where a page gave no text, its text layer for another engine."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np
import pypdfium2
from docling_core.types.doc import DocItem, DocItemLabel, PictureItem, TextItem

from pincite.audit.content import boxes_on, by_another_engine, has_text, is_body_text, items_by_page, quoted, texts_of
from pincite.audit.findings import PAGE_WITHOUT_TEXT, UNREADABLE_PAGE, WORDS_NOT_READ
from pincite.chunk.items import Items, is_furniture
from pincite.geometry import Box, centred_in
from pincite.read.pdf.extract import extract_pages, open_pdf
from pincite.read.pdf.frame import frame_to_viewer
from pincite.read.pdf.page import Page, Word
from pincite.read.source import Source, suffix_of
from pincite.reading import Finding, Layout, PageFacts, Reading

_FEWEST_LOST_WORDS = 5
"""Fewer are mostly marks and symbols that an engine spells its own way. They are still counted."""
_TOKEN = re.compile(r"[^\W_]+")

_LONGEST_SIDE_PIXELS = 800
_EDGE_CONTRAST = 48
_EDGES_IN_A_ROW = 6
"""A row of pixels crosses this many edges in a word or a picture, and fewer in a rule, a frame or a plain fill."""
_INKED_ROWS = 4


def page_findings(reading: Reading, source: Source | None) -> Iterator[Finding]:
    """Also counts, in the layout, the words of the text layer that reached no item."""
    layout, items = reading.layout, Items(reading.document)
    by_page = items_by_page(reading.document)
    read = {page_no for page_no, on_page in by_page.items() if any(map(is_body_text, on_page))}
    explained = {finding.page_no for finding in layout.findings if finding.name == UNREADABLE_PAGE}
    if source is None or suffix_of(source.name) != ".pdf":
        for page_no in sorted(by_page.keys() - read - explained):
            if any(isinstance(item, PictureItem) and not is_furniture(item) for item in by_page[page_no]):
                yield Finding(PAGE_WITHOUT_TEXT, "a picture, and no text was read", page_no)
        return
    with open_pdf(source.path, source.password) as pdf:
        pages = [page_no for page_no in range(1, len(pdf) + 1) if page_no not in explained]
        for page_no in (page_no for page_no in pages if page_no not in read):
            furniture = (item for item in by_page.get(page_no, ()) if is_furniture(item))
            if _has_ink(pdf, page_no, [box for item in furniture for box in boxes_on(page_no, item, items)]):
                yield Finding(PAGE_WITHOUT_TEXT, "ink, and no text was read", page_no)
    # The fast engine places or counts every word of the text layer itself.
    for page in extract_pages(source.path, [n for n in pages if by_another_engine(layout, n)], source.password):
        yield from _compare(page, by_page.get(page.page_no, []), items, layout)
    for page_no in sorted(read & layout.pages.keys() - explained):
        facts = layout.pages[page_no]
        if not facts.parsing_method and (count := facts.left_out.get("no_unicode", 0)) >= _FEWEST_LOST_WORDS:
            yield Finding(WORDS_NOT_READ, f"{count} words are in a font that does not name its letters", page_no)


def _has_ink(pdf: pypdfium2.PdfDocument, page_no: int, furniture: Sequence[Box]) -> bool:
    with closing(pdf[page_no - 1]) as page:
        scale = _LONGEST_SIDE_PIXELS / max(page.get_size())
        pixels = np.asarray(page.render(scale=scale, grayscale=True).to_pil().convert("L"), np.int16)
    edges = np.abs(np.diff(pixels)) > _EDGE_CONTRAST
    for box in furniture:
        left, top, right, bottom = (max(0, round(edge * scale)) for edge in box)
        edges[max(0, top - 2) : bottom + 3, max(0, left - 2) : right + 3] = False
    crossed = (edges[:, 1:] & ~edges[:, :-1]).sum(axis=1)
    return int((crossed >= _EDGES_IN_A_ROW).sum()) >= _INKED_ROWS


def _compare(page: Page, on_page: Sequence[DocItem], items: Items, layout: Layout) -> Iterator[Finding]:
    def boxes(*labels: DocItemLabel) -> list[Box]:
        return [box for item in on_page if item.label in labels for box in boxes_on(page.page_no, item, items)]

    def within(word: Word, outlines: list[Box]) -> bool:
        box = frame_to_viewer(word.box, page.turn, page.width, page.height)
        return any(centred_in(box, outline) for outline in outlines)

    # A formula may be given as LaTeX, which shares few words with the print.
    formulas = [box for item in on_page if _is_written_formula(item) for box in boxes_on(page.page_no, item, items)]
    pictures = boxes(DocItemLabel.PICTURE, DocItemLabel.CHART)
    # Words in pictures come last, so that a word printed twice is taken to be missing from the picture.
    words = sorted((word for word in page.words if not within(word, formulas)), key=lambda word: within(word, pictures))
    missing = _missing(words, on_page)
    lost = [word.text for word in missing if not within(word, pictures)]
    counts = {**page.left_out, "in_picture": len(missing) - len(lost), "not_read": len(lost)}
    layout.pages.setdefault(page.page_no, PageFacts()).left_out = {reason: n for reason, n in counts.items() if n}
    if len(lost) >= _FEWEST_LOST_WORDS:
        detail = f"{len(lost)} words of the text layer are in no item: {quoted(' '.join(lost))}"
        yield Finding(WORDS_NOT_READ, detail, page.page_no)


def _is_written_formula(item: DocItem) -> bool:
    return item.label == DocItemLabel.FORMULA and has_text(item)


def _missing(words: Sequence[Word], on_page: Sequence[DocItem]) -> list[Word]:
    """Each word of the items answers for one printed word. What is left of both may be words cut or joined apart."""
    printed = ([item.orig or item.text] if isinstance(item, TextItem) else texts_of(item) for item in on_page)
    spare = Counter(token for texts in printed for text in texts for token in _tokens(text))
    unmatched = []
    for word in words:
        wanted = Counter(_tokens(word.text))
        if lacking := wanted - Counter({token: spare[token] for token in wanted}):
            unmatched.append((word, lacking))
        spare.subtract(wanted - lacking)
    letters = "".join(spare.elements())
    return [word for word, lacking in unmatched if not all(token in letters for token in lacking)]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())
