"""HTML, through Docling's backend."""

import codecs
import sys
from collections import Counter

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector

from pincite.errors import InputError
from pincite.read.formats import TOO_DEEP
from pincite.read.formats.backend import NO_PAGE, open_backend, to_reading
from pincite.read.formats.encoding import Decoded, decode
from pincite.reading import Finding, Reading

# isort: split
from docling.backend.html_backend import HTMLDocumentBackend
from docling.datamodel.backend_options import HTMLBackendOptions

_OPTIONS = HTMLBackendOptions.model_validate(
    {"infer_furniture": False, "fetch_images": False, "enable_local_fetch": False, "enable_remote_fetch": False}
)
_TABLE_PARTS = ("thead", "tbody", "tfoot", "tr")
_OWN_FOOTER = ["article", "aside", "blockquote", "figure", "main", "section", "td"]


def read(data: bytes) -> Reading:
    return read_markup(*decode_markup(data), "html")


def decode_markup(data: bytes) -> Decoded:
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # As in a browser: pages that say Latin-1 are in its Windows superset.
    return decode(data, "cp1252" if declared in ("iso-8859-1", "latin1", "latin-1") else declared)


def read_markup(markup: str, findings: list[Finding], kind: str) -> Reading:
    # The byte order mark overrules a charset that the page still declares.
    data = codecs.BOM_UTF8 + markup.encode()
    backend = open_backend(HTMLDocumentBackend, "html", data, _OPTIONS)
    soup = backend.soup
    assert soup is not None
    hidden_words = _remove_hidden(soup, backend)
    _gather_body(soup)
    backend._close_implied_end_tags(soup)
    _refuse_deep_nesting(soup)
    for table in soup("table"):
        _mend_table(table, soup)
    for title in soup.select("svg title"):
        title.name = "span"
    for footer in soup("footer"):
        # Only the page's own footer is furniture: that of a quotation or an article says who wrote it.
        if footer.find_parent(_OWN_FOOTER):
            footer.name = "div"
    reading = to_reading(backend.convert(), kind, Counter({NO_PAGE: hidden_words}))
    reading.layout.findings += findings
    return reading


def _refuse_deep_nesting(soup: BeautifulSoup) -> None:
    """The backend would take minutes to reach Python's recursion limit."""
    level: list[Tag] = [soup]
    for _ in range(sys.getrecursionlimit()):
        if not (level := [child for tag in level for child in tag.contents if isinstance(child, Tag)]):
            return
    raise InputError(TOO_DEEP)


def _remove_hidden(soup: BeautifulSoup, backend: HTMLDocumentBackend) -> int:
    """Returns the number of words removed, which the backend would drop uncounted."""
    words = 0
    pending: list[Tag] = [soup]
    while pending:
        for tag in [child for child in pending.pop().contents if isinstance(child, Tag)]:
            if tag.name == "noscript" or backend._is_invisible_tag(tag):
                words += len(tag.get_text(" ").split())
                tag.decompose()
            else:
                pending.append(tag)
    return words


def _mend_table(table: Tag, soup: BeautifulSoup) -> None:
    """Does as a browser does with what stands between a table and its cells, which the backend would drop."""
    pending = [table]
    while pending:
        parent = pending.pop()
        row, unwrapped = None, False
        for child in list(parent.children):
            if not isinstance(child, Tag):
                if child.get_text().strip():
                    table.insert_before(child)
            elif child.name in ("td", "th"):
                if parent.name != "tr":
                    row = row or child.wrap(soup.new_tag("tr"))
                    row.append(child)
            elif child.name in _TABLE_PARTS:
                pending.append(child)
            elif child.name != "table" and child.find(["tr", "td", "th"]) and not child.table:
                child.unwrap()
                unwrapped = True
            elif child.name not in ("caption", "colgroup", "col"):
                table.insert_before(child)
        if unwrapped:
            pending.append(parent)


def _gather_body(soup: BeautifulSoup) -> None:
    """The backend reads only the first `body`. A browser also shows what stands outside it."""
    for tag in soup(["html", "head", "body"]):
        tag.name = "div"
    title = soup.title
    if isinstance(title, Tag) and not title.find_parent("svg"):
        if soup.h1:
            # The backend reads `soup.title` as furniture, and would read it again as text.
            title.name = "template"
        else:
            title.name = "h1"
