"""Glyphs become words where a space, a gap or a change of baseline parts them."""

import math
import re
from collections import Counter, deque
from ctypes import c_float, c_uint, create_string_buffer
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pincite.read.pdf import native
from pincite.read.pdf.frame import Matrix
from pincite.read.pdf.page import Word

ASCENT = 0.8
"""The share of a word's box that is above its baseline."""
_WORD_GAP = 0.2
_BASELINE_SHIFT = 0.12
_DIRECTION_SAMPLES = 100
_UPRIGHT_SHARE = 0.2
_BLANKS = np.array([0, 9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F, 0x3000, 0xFEFF])
_BOLD = re.compile(
    r"bold|black|heavy|demi|-medi(?:ital)?$|cmbx|cmb\d|cmssbx|sf[bs]x|[-.]bd?(?:it?)?$|lin.*[ot][bz]i?$", re.I
)
_ITALIC = re.compile(r"ital|obli|cm(?:bx)?ti|cmsl|sf(?:ti|bi)|[-.](?:bd?)?it?$|boldit", re.I)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_LINE_END_HYPHENS = {2: "-", 0xFFFE: "-", 0xAD: "-"}


class _Style(NamedTuple):
    size: float
    font: str
    bold: bool
    italic: bool
    angle: int
    ink: str
    """"none", "white" or "dark"."""


class Glyphs:
    """The text of one page."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._text_page = text_page
        self._handle = native.address(text_page.raw)
        self._count = max(0, text_page.count_chars())
        self._matrix, self._colour = native.Results(c_float, 6), native.Results(c_uint, 4)
        self._fonts: dict[int, tuple[str, bool, bool]] = {}

    def upright_turn(self, rotation: int) -> int:
        """The clockwise turn of the viewer's page after which the main text reads left to right."""
        votes: Counter[int] = Counter()
        for index in range(0, self._count, self._count // _DIRECTION_SAMPLES + 1):
            if native.char_code(self._handle, index) > 32:
                native.char_matrix(self._handle, index, self._matrix.start)
                a, b = self._matrix.values[:2]
                backwards = 180 if native.char_font_size(self._handle, index) < 0 else 0
                votes[(round(math.degrees(math.atan2(b, a)) / 90) * 90 + backwards - rotation) % 360] += 1
        return 0 if votes[0] >= _UPRIGHT_SHARE * votes.total() else votes.most_common(1)[0][0]

    def words(self, to_frame: Matrix) -> list[tuple[Word, str]]:
        """Each word in the order of drawing, with its ink."""
        codes = self._codes()
        printed = np.flatnonzero(~np.isin(codes, _BLANKS))
        if not len(printed):
            return []
        text = codes.tobytes().decode("utf-32-le", "surrogatepass").translate(_LINE_END_HYPHENS)
        geometry = self._geometry(printed.tolist(), to_frame)
        starts = _word_starts(printed, geometry)
        left, top, right, bottom, _, baseline = geometry
        pieces = zip(
            printed[starts].tolist(),
            (np.maximum.reduceat(printed, starts) + 1).tolist(),
            *(np.minimum.reduceat(edge, starts).tolist() for edge in (left, top)),
            *(np.maximum.reduceat(edge, starts).tolist() for edge in (right, bottom)),
            baseline[starts].tolist(),
            strict=True,
        )
        words: list[tuple[Word, str]] = []
        styles: dict[int, _Style] = {}
        previous_end = -1
        for start, end, x0, y0, x1, y1, y in pieces:
            drawn_by = native.char_object(self._handle, start)
            if drawn_by not in styles:
                styles[drawn_by] = self._style(drawn_by, start, to_frame)
            size, font, bold, italic, angle, ink = styles[drawn_by]
            if not angle:
                # A Type 3 font draws at a scale of its own, so that only its glyphs tell its size.
                size = size if y1 - y0 < 4 * size else round(y1 - y0, 1)
                y0, y1 = y - ASCENT * size, y + (1 - ASCENT) * size
            word = Word(text[start:end], x0, y0, x1, y1, size, font, bold, italic, angle)
            if angle and start == previous_end and words[-1][0].angle == angle:
                extend(words[-1][0], word)
            else:
                words.append((word, ink))
            previous_end = end
        return words

    def _codes(self) -> np.ndarray:
        """One code for each glyph. The whole text at once is quicker, but omits control codes where there are any."""
        units = np.zeros(2 * self._count + 1, np.uint16)
        pointer = np.ctypeslib.as_ctypes(units)
        if raw.FPDFText_GetText(self._text_page, 0, self._count, pointer) - 1 == self._count:
            return units[: self._count].astype(np.uint32)
        codes = np.fromiter(map(native.char_code, repeat(self._handle), range(self._count)), np.uint32)
        return np.where(codes > 0x10FFFF, 0xFFFD, codes).astype(np.uint32)

    def _geometry(self, indexes: list[int], to_frame: Matrix) -> np.ndarray:
        """Rows of left, top, right, bottom, origin x and origin y."""
        boxes, origins = np.zeros((len(indexes), 4), np.float32), np.zeros((len(indexes), 2))
        handles = repeat(self._handle)
        deque(map(native.char_box, handles, indexes, _rows(boxes)), 0)
        deque(map(native.char_origin, handles, indexes, _rows(origins), _rows(origins, offset=8)), 0)
        a, b, c, d, e, f = to_frame
        points = np.nan_to_num(np.hstack([boxes, origins]).T, posinf=0, neginf=0)
        xs, ys = a * points[::2] + c * points[1::2] + e, b * points[::2] + d * points[1::2] + f
        return np.array([xs[:2].min(0), ys[:2].min(0), xs[:2].max(0), ys[:2].max(0), xs[2], ys[2]])

    def _style(self, drawn_by: int, index: int, to_frame: Matrix) -> _Style:
        native.char_matrix(self._handle, index, self._matrix.start)
        a, b, c, d = self._matrix.values[:4]
        nominal = native.char_font_size(self._handle, index)
        size = abs(nominal * (a * d - b * c)) / (math.hypot(a, b) or 1)
        along = (a * to_frame[0] + b * to_frame[2]) * nominal, (a * to_frame[1] + b * to_frame[3]) * nominal
        angle = round(math.degrees(math.atan2(along[1], along[0])) / 15) * 15 % 360
        font = native.text_font(drawn_by)
        if font not in self._fonts:
            self._fonts[font] = _describe_font(font)
        name, bold, italic = self._fonts[font]
        mode = native.text_render_mode(drawn_by)
        outlined = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        return _Style(round(size, 2) or 0.01, name, bold or outlined, italic, angle, self._ink(drawn_by, mode))

    def _ink(self, drawn_by: int, mode: int) -> str:
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return "none"
        if mode != raw.FPDF_TEXTRENDERMODE_FILL or not native.fill_colour(drawn_by, *self._colour.slots):
            return "dark"
        red, green, blue, alpha = self._colour.values[:]
        return "none" if not alpha else "white" if red == green == blue == 255 else "dark"


def extend(word: Word, more: Word) -> None:
    word.text += more.text
    word.left, word.top = min(word.left, more.left), min(word.top, more.top)
    word.right, word.bottom = max(word.right, more.right), max(word.bottom, more.bottom)


def _rows(array: np.ndarray, offset: int = 0) -> range:
    start = array.ctypes.data + offset
    return range(start, start + array.nbytes, array.strides[0])


def _word_starts(indexes: np.ndarray, geometry: np.ndarray) -> np.ndarray:
    left, top, right, bottom, _, baseline = geometry
    height = np.maximum((bottom - top)[1:], (bottom - top)[:-1])
    gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    parted = (np.diff(indexes) > 1) | (gap > _WORD_GAP * height) | (abs(np.diff(baseline)) > _BASELINE_SHIFT * height)
    return np.flatnonzero(np.concatenate([[True], parted]))


def _describe_font(font: int) -> tuple[str, bool, bool]:
    buffer = create_string_buffer(256)
    native.font_name(font, buffer, len(buffer))
    name = buffer.value.decode(errors="replace").rpartition("+")[2]
    flags = max(0, native.font_flags(font))
    # The weight is often guessed from a stem width, so it counts only where the name says nothing of the face.
    heavy = native.font_weight(font) >= 690 and not re.search(
        r"regu|roman|book|light|medium|MT$|^CM|^MS[AB]M", name, re.I
    )
    bold = bool(_BOLD.search(name) or flags & _BOLD_FLAG or heavy)
    return name, bold, bool(_ITALIC.search(name) or flags & _ITALIC_FLAG)
