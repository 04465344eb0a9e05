"""Language codes, which recognizer can spell each language, and how to install one that is missing."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from pincite.errors import UsageError

_BY_SCRIPT = {
    "Latin": "afr aze bos bre cat ceb ces cos cym dan deu eng enm epo est eus fao fil fin fra frm fry gla gle glg hat "
    "hrv hun ind isl ita jav kmr lat lav lit ltz mlt mri msa nld nor oci pol por que ron slk slv spa sqi srp_latn sun "
    "swa swe ton tur uzb",
    "Han": "chi_sim chi_tra jpn",
    "Latin with dots below": "vie yor",
    "Cyrillic": "rus ukr bul srp bel mkd kaz kir mon tat tgk aze_cyrl uzb_cyrl",
    "Greek": "ell grc",
    "Arabic": "ara fas urd pus snd uig",
    "Hebrew": "heb yid",
    "Hangul": "kor",
    "Thai": "tha",
    "Devanagari": "hin mar nep san",
    "Bengali": "ben asm",
    "Ethiopic": "amh tir",
    "Tibetan": "bod dzo",
    "Armenian": "hye",
    "Georgian": "kat",
    "Gujarati": "guj",
    "Gurmukhi": "pan",
    "Kannada": "kan",
    "Khmer": "khm",
    "Lao": "lao",
    "Malayalam": "mal",
    "Myanmar": "mya",
    "Oriya": "ori",
    "Sinhala": "sin",
    "Syriac": "syr",
    "Tamil": "tam",
    "Telugu": "tel",
    "Thaana": "div",
}
LANGUAGES = {script: codes.split() for script, codes in _BY_SCRIPT.items()}
"""Tesseract's codes, each script's most used language first."""
SCRIPTS = {code: script for script, codes in LANGUAGES.items() for code in codes}
_BUILT_IN_SCRIPTS = ("Latin", "Han")
_NAMED_OTHERWISE = {"zh": "chi_sim", "tl": "fil", "nb": "nor", "nn": "nor", "ku": "kmr"}
_DATA_FOLDERS = ("share/tessdata", "share/tesseract-ocr/5/tessdata", "share/tesseract/tessdata")


def tesseract_code(code: str) -> str | None:
    """For an ISO 639-1 code or one of Tesseract's own."""
    code = _NAMED_OTHERWISE.get(code.lower(), code.lower())
    if len(code) == 2:
        import langcodes

        code = langcodes.Language.get(code, normalize=False).to_alpha3() if langcodes.tag_is_valid(code) else code
    return code if code in SCRIPTS else None


def chosen_language(setting: str) -> str | None:
    """None for "auto"."""
    if setting == "auto":
        return None
    if code := tesseract_code(setting):
        return code
    raise UsageError(f"the OCR language {setting!r} is not known: give auto, or a code such as vi or vie")


def is_built_in(language: str) -> bool:
    return SCRIPTS[language] in _BUILT_IN_SCRIPTS


def data_folder(language: str) -> Path | None:
    """Where Tesseract's data for the language is, if both are installed."""
    if not find_spec("tesserocr"):
        return None
    prefixes = (sys.prefix, "/usr", "/usr/local", "/opt/homebrew")
    usual = [Path(prefix, folder) for prefix in prefixes for folder in _DATA_FOLDERS]
    folders = [Path(named)] if (named := os.environ.get("TESSDATA_PREFIX")) else usual
    return next((folder for folder in folders if (folder / f"{language}.traineddata").is_file()), None)


def install_command(language: str) -> str:
    package = f"apt-get install tesseract-ocr-{language.replace('_', '-')}"
    data = "brew install tesseract-lang" if sys.platform == "darwin" else package
    return data if find_spec("tesserocr") else f"{data} && pip install tesserocr"
