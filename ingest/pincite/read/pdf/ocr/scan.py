"""An image becomes words, rules and pictures, in a frame where its text is upright and level."""

from dataclasses import dataclass, field

import numpy as np

from pincite.geometry import Box
from pincite.read.pdf.frame import transformed
from pincite.read.pdf.ocr import tesseract
from pincite.read.pdf.ocr.facts import OCR_FONT
from pincite.read.pdf.ocr.ink import Ink, fitted, letters_to_tokens, measure
from pincite.read.pdf.ocr.models import Letter, detect_lines, recognize
from pincite.read.pdf.ocr.shapes import find_shapes
from pincite.read.pdf.ocr.sizes import are_bold, steady_sizes
from pincite.read.pdf.ocr.spelling import choose
from pincite.read.pdf.ocr.strips import Strip, cut, moved, reading_angle, sides, skew_of, warped
from pincite.read.pdf.ocr.tesseract import Token
from pincite.read.pdf.page import Word
from pincite.read.pdf.turning import turned_size, turning

_DETECTOR_SHRINK = 0.6
_GLANCE_PIXELS = 250_000
_LEAST_CONFIDENCE = 0.5
_ABOVE_BASELINE = 0.8
_WORD_LENGTH = 2.5
"""In line heights, to count the words of a line that cannot be read."""


@dataclass
class Scan:
    """In pixels."""

    turn: int = 0
    skew: float = 0.0
    words: list[Word] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    illegible_words: int = 0
    missing: str = ""
    """Why none of it could be spelled."""
    confidence: float = 1.0


def shows_text(image: np.ndarray) -> bool:
    """A glance at a small copy, which is all that a photo or a background costs."""
    shrink = min(_DETECTOR_SHRINK, (_GLANCE_PIXELS / (image.shape[0] * image.shape[1])) ** 0.5)
    widths, heights = sides(detect_lines(image, shrink))
    return bool((np.maximum(widths, heights) / np.minimum(widths, heights)).sum() > 3 * _WORD_LENGTH)


def read_scan(image: np.ndarray, scale: float, language: str | None, near_vietnamese: bool = False) -> Scan:
    """`scale` is the pixels of a point."""
    lines = detect_lines(image, _DETECTOR_SHRINK)
    if not len(lines):
        return Scan()
    scan = Scan()
    image, lines = _set_upright(scan, image, lines)
    strips, read = zip(*(_read_line(image, corners) for corners in lines), strict=True)
    choice = choose([strip.pixels for strip in strips], list(read), language, near_vietnamese)
    if choice.missing:
        return Scan(illegible_words=sum(map(_word_count, strips)), missing=choice.missing)
    spelled = [(strip, *_spell(strip, letters, choice.language)) for strip, letters in zip(strips, read, strict=True)]
    legible = [line for line in spelled if _confidence(line[2]) >= _LEAST_CONFIDENCE]
    scan.illegible_words = sum(len(tokens) for *_, tokens in spelled) - sum(len(tokens) for *_, tokens in legible)
    if legible:
        scan.confidence = _confidence([token for *_, tokens in spelled for token in tokens])
        scan.words = _words(legible, scale)
        scan.rules, scan.pictures = find_shapes(image, [word.box for word in scan.words], scale)
    return scan


def _set_upright(scan: Scan, image: np.ndarray, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    height, width = image.shape[:2]
    angle = reading_angle(image, lines)
    scan.turn, lines = -angle % 360, np.roll(lines, -angle // 90, axis=1)
    scan.skew = skew_of(moved(lines, turning(width, height, scan.turn)))
    if not (scan.turn or scan.skew):
        return image, lines
    matrix = turning(width, height, scan.turn, scan.skew)
    new_width, new_height = turned_size(width, height, scan.turn)
    return warped(image, matrix, (int(new_width), int(new_height))), moved(lines, matrix)


def _read_line(image: np.ndarray, corners: np.ndarray) -> tuple[Strip, list[Letter]]:
    """A tall box holds a narrow letter or a sideways line, whichever reads best."""
    (width,), (height,) = sides(corners[None])
    strips = [cut(image, corners, angle) for angle in ((0, 270, 90) if height > 1.8 * width else (0,))]
    readings = [(strip, recognize(strip.pixels)) for strip in strips]
    return max(readings, key=lambda both: sum(x.confidence**4 for x in both[1]) - 0.5 * bool(both[0].angle))


def _spell(strip: Strip, letters: list[Letter], language: str | None) -> tuple[Ink, list[Token]]:
    """Figures stay with the built-in recognizer, which reads them better."""
    text = "".join(letter.text for letter in letters)
    ink = measure(strip.pixels, text)
    tokens = letters_to_tokens(letters, ink)
    is_figure = not any(map(str.isalpha, text)) and len(text) * ink.size > np.count_nonzero(ink.columns) * 1.2
    if language and not (is_figure and _confidence(tokens) > 0.9):
        tokens = tesseract.read_line(strip.pixels, language)
        ink = measure(strip.pixels, " ".join(token.text for token in tokens))
    return ink, fitted(tokens, ink) if tokens else []


def _confidence(tokens: list[Token]) -> float:
    return sum(token.confidence * len(token.text) for token in tokens) / max(1, sum(len(t.text) for t in tokens))


def _word_count(strip: Strip) -> int:
    return max(1, round(strip.pixels.shape[1] / strip.pixels.shape[0] / _WORD_LENGTH))


def _words(lines: list[tuple[Strip, Ink, list[Token]]], scale: float) -> list[Word]:
    letters = np.array([sum(len(token.text) for token in tokens) for *_, tokens in lines])
    sizes = steady_sizes(np.array([ink.size for _, ink, _ in lines]), letters)
    bold = are_bold(np.array([ink.stroke for _, ink, _ in lines]), sizes, letters)
    words = []
    for (strip, ink, tokens), measured, is_bold in zip(lines, sizes.tolist(), bold.tolist(), strict=True):
        size = max(1, round(2 * measured / scale)) * scale / 2
        top = ink.baseline - _ABOVE_BASELINE * size
        for token in tokens:
            # A glyph's box is a little wider than its ink.
            box = token.start - 0.04 * size, top, token.end + 0.04 * size, top + size
            words.append(
                Word(token.text, *transformed(box, strip.to_image), size, OCR_FONT, is_bold, angle=strip.angle)
            )
    return words
