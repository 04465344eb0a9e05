"""Words that a reader cannot see are counted and left out.

Ink, clips, layers and later paint only raise a doubt. A doubted word goes when the page looks the same without it.
"""

from collections import Counter
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pincite.geometry import area, intersection
from pincite.read.pdf import native
from pincite.read.pdf.clips import EVERYWHERE
from pincite.read.pdf.graphics import Artwork
from pincite.read.pdf.page import Page, Word
from pincite.read.pdf.styles import NO_INK
from pincite.read.pdf.words import PrintedWords

_SCAN_COVER = 0.5
_FEWEST_IN_LAYER = 10
_WHITE = 0xFFFFFF
_PAINTS_AT_ONCE = 256
_RENDER_SCALE, _LONGEST_RENDER = 1.5, 3000
_UNSEEN_CHANGE = 3
_PRINT_CONTRAST = 96
"""Both of 255 levels."""


def doubted_words(page: Page, printed: PrintedWords, artwork: Artwork, layered: set[int]) -> np.ndarray:
    objects, ink = printed.styles.objects.tolist(), printed.styles.ink
    x, y = (printed.boxes[:2] + printed.boxes[2:]) / 2
    doubted = np.isin(printed.styles.objects, list(layered)) | _clipped_away(printed.styles.objects, x, y, artwork)
    on_colour = np.zeros(len(objects), bool)
    turn = np.fromiter(map(artwork.order.get, objects, repeat(np.inf)), float)
    paints = np.array(artwork.paints).reshape(-1, 6)
    if _is_scan(page):
        # Some scanners put their OCR layer under the image.
        paints[paints[:, 5] < 0, 4] = -1
    for start in range(0, len(paints), _PAINTS_AT_ONCE):
        left, top, right, bottom, painted, colour = paints[start : start + _PAINTS_AT_ONCE].T[:, :, None]
        within = (left < x) & (x < right) & (top < y) & (y < bottom)
        doubted |= (within & ((painted > turn) | (colour == ink) & (ink >= 0) & (ink != _WHITE))).any(0)
        on_colour |= (within & (colour != _WHITE)).any(0)
    doubted |= (ink & 0xFCFCFC == 0xFCFCFC) & (ink >= 0) & ~on_colour
    # Inkless text over an image or over outlines spells what they show.
    backgrounds, inkless = np.array(page.images + page.drawings).reshape(-1, 4), np.flatnonzero(ink == NO_INK)
    doubted[inkless] = not _is_scan(page) and [not _lies_on(printed.words[n], backgrounds) for n in inkless.tolist()]
    return doubted & ~_off_page(page, printed)


def unseen_words(
    source: pdfium.PdfPage, page: Page, printed: PrintedWords, artwork: Artwork, doubted: np.ndarray
) -> np.ndarray:
    """Which of the doubted words change no pixel."""
    unseen = np.zeros_like(doubted)
    if not doubted.any():
        return unseen
    drawn_by, of_doubted = _glyph_objects(printed, doubted)
    # Of text drawn twice, PDFium reports only the first print, and the other may be the one that shows.
    unreported = artwork.order.keys() - drawn_by.tolist()
    objects = {item for item in unreported - artwork.switched_off if native.object_type(item) == raw.FPDF_PAGEOBJ_TEXT}
    objects.update(drawn_by[of_doubted].tolist())
    scale = min(_RENDER_SCALE, _LONGEST_RENDER / max(page.width, page.height))
    renders = []
    for active in (False, True):
        for item in objects:
            native.set_active(item, active)
        bitmap = source.render(scale, page.turn, draw_annots=False, may_draw_forms=False)
        renders.append(bitmap.to_numpy().copy())
    for n in np.flatnonzero(doubted).tolist():
        left, top, right, bottom = np.maximum(printed.boxes[:, n] * scale, 0).astype(int).tolist()
        without, shown = (render[top : bottom + 1, left : right + 1].astype(np.int16) for render in renders)
        unseen[n] = abs(shown - without).max(initial=0) <= _UNSEEN_CHANGE
        if unseen[n] and shown.size:
            # Flattened transparency prints the text again, as outlines or within the image that covers it.
            unseen[n] = np.ptp(shown[..., 1]) < _PRINT_CONTRAST or not _is_under_picture(page, printed, n, artwork)
    return unseen


def switch_off(printed: PrintedWords, unseen: np.ndarray, artwork: Artwork) -> int:
    """Takes the objects that draw only unseen words off the page, and counts those words."""
    if not unseen.any():
        return 0
    drawn_by, of_unseen = _glyph_objects(printed, unseen)
    objects = np.setdiff1d(drawn_by[of_unseen], drawn_by[~of_unseen])
    artwork.switched_off.update(objects.tolist())
    for item in artwork.switched_off:
        native.set_active(item, False)
    return int(np.isin(printed.styles.objects, objects).sum())


def keep_visible(page: Page, printed: PrintedWords, unseen: np.ndarray) -> None:
    """Sets the page's words."""
    off_page = _off_page(page, printed)
    left_out = Counter(off_page=int(off_page.sum()), invisible=int((unseen & ~off_page).sum()))
    last: dict[str, Word] = {}
    placed: dict[tuple[str, float, float], Word] = {}
    for word, hidden in zip(printed.words, (unseen | off_page).tolist(), strict=True):
        if hidden:
            continue
        place = word.text, word.left // 2, word.top // 2
        other = placed.get(place) or last.get(word.text)
        if other and abs(word.top - other.top) < 0.2 * word.size and _overprints(word, other):
            left_out["overprinted"] += 1
        else:
            placed[place] = last[word.text] = word
            page.words.append(word)
    page.left_out = dict(left_out + Counter(page.left_out))


def has_ocr_layer(page: Page, printed: PrintedWords, artwork: Artwork) -> bool:
    """Whether the page is a scan, and most words are inkless or were drawn before its image."""
    if not _is_scan(page):
        return False
    least = _SCAN_COVER * page.width * page.height
    left, top, right, bottom, painted, colour = np.array(artwork.paints).reshape(-1, 6).T
    covered_at = painted[(colour < 0) & ((right - left) * (bottom - top) > least)].max(initial=-1)
    turn = np.fromiter(map(artwork.order.get, printed.styles.objects.tolist(), repeat(np.inf)), float)
    unprinted = (printed.styles.ink == NO_INK) | (turn < covered_at)
    return bool(unprinted.sum() > max(len(unprinted) / 2, _FEWEST_IN_LAYER))


def _glyph_objects(printed: PrintedWords, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The object that draws each glyph, and whether the glyph is in a chosen word."""
    glyphs = printed.glyphs
    objects = np.array([item or 0 for item in native.char_object(glyphs.handle, glyphs.indexes.tolist())])
    return objects, np.repeat(chosen, np.diff(printed.starts, append=len(objects)))


def _is_under_picture(page: Page, printed: PrintedWords, n: int, artwork: Artwork) -> bool:
    turn = artwork.order.get(printed.styles.objects[n], np.inf)
    later = [paint[:4] for paint in artwork.paints if paint[5] < 0 and paint[4] > turn]
    return _lies_on(printed.words[n], np.array([*later, *page.drawings]).reshape(-1, 4))


def _clipped_away(drawn_by: np.ndarray, x: np.ndarray, y: np.ndarray, artwork: Artwork) -> np.ndarray:
    distinct, object_of = np.unique(drawn_by, return_inverse=True)
    objects, clips = distinct.tolist(), np.full((len(distinct), 4), EVERYWHERE)
    for n, (item, clipped) in enumerate(zip(objects, artwork.clips.clipped(objects), strict=True)):
        if form := artwork.forms.get(item):
            clips[n] = intersection(form[1], artwork.clips.box(item, form[0])) if clipped else form[1]
        elif clipped:
            clips[n] = artwork.clips.box(item, artwork.to_frame)
    left, top, right, bottom = clips[object_of].T
    outside: np.ndarray = (x < left) | (x > right) | (y < top) | (y > bottom)
    return outside


def _is_scan(page: Page) -> bool:
    return sum(map(area, page.images)) > _SCAN_COVER * page.width * page.height


def _off_page(page: Page, printed: PrintedWords) -> np.ndarray:
    left, top, right, bottom = printed.boxes
    outside: np.ndarray = (right < 0) | (bottom < 0) | (left > page.width) | (top > page.height)
    return outside


def _lies_on(word: Word, boxes: np.ndarray) -> bool:
    left, top, right, bottom = boxes.T
    return bool(((left < word.right) & (word.left < right) & (top < word.bottom) & (word.top < bottom)).any())


def _overprints(word: Word, other: Word) -> bool:
    """Bold and shadows are faked by drawing a word again, a hair's breadth away."""
    return abs(word.left - other.left) < 0.3 * min(word.size, word.right - word.left)
