"""Tesseract reads the lines that the built-in recognizer cannot spell, and names a script."""

import os
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from pincite.read.pdf.ocr.languages import data_folder

_MARGIN = 8
_SCRIPT_NAMES = {"Korean": "Hangul", "Japanese": "Han", "Katakana": "Han", "Hiragana": "Han", "Fraktur": "Latin"}


class Token(NamedTuple):
    """A word, and where it starts and ends along its line."""

    text: str
    start: float
    end: float
    confidence: float


def read_line(line: np.ndarray, language: str) -> list[Token]:
    """The words from left to right."""
    api = _api(language)
    from tesserocr import RIL, iterate_level

    api.SetImage(Image.fromarray(np.pad(_on_white(line), _MARGIN, constant_values=255)))
    api.Recognize()
    tokens = []
    for word in iterate_level(api.GetIterator(), RIL.WORD):
        if not word.Empty(RIL.WORD) and (text := word.GetUTF8Text(RIL.WORD).strip(" |\u200e\u200f")):
            left, _, right, _ = word.BoundingBox(RIL.WORD)
            tokens.append(Token(text, left - _MARGIN, right - _MARGIN, word.Confidence(RIL.WORD) / 100))
    return sorted(tokens, key=lambda token: token.start)


def script_of(lines: list[np.ndarray]) -> str | None:
    """None where the lines do not show it, or Tesseract's script data is not installed."""
    if not data_folder("osd"):
        return None
    width = max(line.shape[1] for line in lines) + _MARGIN
    rows = [np.pad(_on_white(x), ((_MARGIN,) * 2, (_MARGIN, width - x.shape[1])), constant_values=255) for x in lines]
    api = _api("osd")
    api.SetImage(Image.fromarray(np.vstack(rows)))
    found = api.DetectOrientationScript()
    return _SCRIPT_NAMES.get(found["script_name"], found["script_name"]) if found else None


def _on_white(line: np.ndarray) -> np.ndarray:
    """Dark letters on white paper, whatever their colours were."""
    grey = cv2.cvtColor(line, cv2.COLOR_BGR2GRAY)
    paper = np.median(grey)
    if grey.mean() > paper:
        grey, paper = 255 - grey, 255 - paper
    return np.clip(grey * (255 / max(paper, 1)), 0, 255).astype(np.uint8)


@cache
def _api(language: str) -> Any:
    import tesserocr

    mode = tesserocr.PSM.OSD_ONLY if language == "osd" else tesserocr.PSM.SINGLE_LINE
    settings = {"debug_file": os.devnull, "min_characters_to_try": "10"}
    return tesserocr.PyTessBaseAPI(path=str(data_folder(language)), lang=language, psm=mode, variables=settings)
