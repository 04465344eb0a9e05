"""The entry point for every format but PDF."""

from io import BytesIO
from pathlib import Path, PurePath

from pincite.errors import InputError
from pincite.read.formats import FORMATS
from pincite.reading import Layout, Reading


def read_format(path: Path, name: str) -> Reading:
    from importlib import import_module

    from docling.datamodel.backend_options import HTMLBackendOptions
    from docling.datamodel.base_models import InputFormat
    from docling.datamodel.document import InputDocument

    from pincite.read.formats.supplied import parse_document, supplied_reading

    kind = FORMATS[PurePath(name).suffix.lower()].replace("txt", "md")
    if kind == "json":
        return supplied_reading(parse_document(path.read_text()))
    module, backend = {
        "docx": ("msword", "MsWord"),
        "pptx": ("mspowerpoint", "MsPowerpoint"),
        "xlsx": ("msexcel", "MsExcel"),
        "html": ("html", "HTML"),
        "md": ("md", "Markdown"),
        "csv": ("csv", "Csv"),
        "epub": ("epub", "Epub"),
    }[kind]
    backend_type = getattr(import_module(f"docling.backend.{module}_backend"), f"{backend}DocumentBackend")
    options = HTMLBackendOptions(infer_furniture=False) if kind == "html" else None
    source = InputDocument(BytesIO(path.read_bytes()), InputFormat(kind), backend_type, options, name)
    if not source.valid:
        raise InputError(f"not a readable {kind} file")
    return Reading(source._backend.convert(), Layout(f"docling-{kind}", boxes_in_points=kind not in ("pptx", "xlsx")))
