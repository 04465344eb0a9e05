"""Options that several commands share."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from pincite.errors import UsageError
from pincite.manifest import Metadata, ModelChoice
from pincite.query.filters import Mode, SearchOptions
from pincite.recipe import Options
from pincite.record import ReviewStatus
from pincite.settings import Engine, Escalation, OcrMode, TableFormat, TableMode

_SETTINGS = "Settings (saved in the store)"

StorePath = Annotated[
    Path | None, Option("--store", envvar="PINCITE_STORE", help="The store's folder.", show_default="./pincite-store")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Password = Annotated[str | None, Option(envvar="PINCITE_PASSWORD", help="Opens locked PDFs. It is never stored.")]
SparkMaster = Annotated[str | None, Option(metavar="MASTER", help="Read and embed on this Spark cluster.")]
DocumentName = Annotated[str | None, Option("--document", help="Only this document: an id or a file name.")]

OutPath = Annotated[Path, Option("--out", help="A folder, or a file whose extension gives the format.")]
OutFormat = Annotated[
    str | None, Option("--to", help="md, html, json, txt, docx, csv, xlsx, jsonl or parquet.", show_default="json")
]
OutPages = Annotated[str | None, Option("--pages", metavar="N[-M]", help="Only a page or a range.")]

_SEARCH = "Search"
Documents = Annotated[
    list[str] | None, Option("--document", help="An id or a file name. Repeatable.", rich_help_panel=_SEARCH)
]
Pages = Annotated[str | None, Option(metavar="N[-M]", help="A page or a range.", rich_help_panel=_SEARCH)]
Heading = Annotated[str | None, Option(help="Part of a heading above the chunk.", rich_help_panel=_SEARCH)]
Kind = Annotated[str | None, Option(help="An item label, such as table.", rich_help_panel=_SEARCH)]
Reviewed = Annotated[ReviewStatus | None, Option(help="The chunk's review status.", rich_help_panel=_SEARCH)]
MetaFilter = Annotated[
    list[str] | None, Option("--meta", metavar="KEY=VALUE", help="Your metadata. Repeatable.", rich_help_panel=_SEARCH)
]
SearchMode = Annotated[Mode | None, Option(help="The signals used.", show_default="hybrid", rich_help_panel=_SEARCH)]
Rerank = Annotated[str | None, Option(metavar="MODEL", help="A cross-encoder.", rich_help_panel=_SEARCH)]
Expand = Annotated[
    bool | None, Option(help="Add the tables, figures and notes that hits refer to.", rich_help_panel=_SEARCH)
]
Visual = Annotated[bool, Option("--visual", help="Also rank pages by their images.", rich_help_panel=_SEARCH)]

_CHROMA = "Chroma (saved in the store)"
ChromaUrl = Annotated[
    str | None, Option(metavar="URL", help="A Chroma server, or `embedded`.", rich_help_panel=_CHROMA)
]
CollectionName = Annotated[str | None, Option(help="The collection.", show_default="pincite", rich_help_panel=_CHROMA)]
Tenant = Annotated[str | None, Option(help="The server's tenant.", rich_help_panel=_CHROMA)]
Database = Annotated[str | None, Option(help="The server's database.", rich_help_panel=_CHROMA)]

Model = Annotated[str | None, Option(help="A sentence-transformers model or folder.", rich_help_panel=_SETTINGS)]
VisualModel = Annotated[
    str | None, Option(metavar="MODEL", help="A ColPali-family model for page images.", rich_help_panel=_SETTINGS)
]
EngineName = Annotated[Engine | None, Option(help="The PDF reader.", rich_help_panel=_SETTINGS)]
Escalate = Annotated[Escalation | None, Option(help="Reads doubtful pages again.", rich_help_panel=_SETTINGS)]
Ocr = Annotated[OcrMode | None, Option(help="Which pages go through OCR.", rich_help_panel=_SETTINGS)]
OcrLang = Annotated[str | None, Option(help="The language of scans, or auto.", rich_help_panel=_SETTINGS)]
DoclingTables = Annotated[TableMode | None, Option(help="The docling engine's table model.", rich_help_panel=_SETTINGS)]
MaxTokens = Annotated[int | None, Option(help="The most tokens in a chunk.", rich_help_panel=_SETTINGS)]
TableForm = Annotated[TableFormat | None, Option(help="How a table is written as text.", rich_help_panel=_SETTINGS)]
RepeatHeader = Annotated[bool | None, Option(help="Give each piece of a table its header.", rich_help_panel=_SETTINGS)]
OmitHeader = Annotated[
    bool | None, Option(help="Drop the header where a row only fits without it.", rich_help_panel=_SETTINGS)
]
NameContext = Annotated[bool | None, Option(help="Embed the file's name with each chunk.", rich_help_panel=_SETTINGS)]
MergePeers = Annotated[bool | None, Option(help="Merge small neighbours under one heading.", rich_help_panel=_SETTINGS)]


# Each with the field of ModelChoice that it sets, its type and its help.
_ENDPOINT = {
    "endpoint": ("url", str, "The URL, such as http://localhost:11434/v1. --model names its model."),
    "tokenizer": ("tokenizer", str, "A Hugging Face name or folder, or tiktoken:ENCODING."),
    "model_limit": ("max_tokens", int, "The most tokens that the model takes."),
    "query_prefix": ("query_prefix", str, "Goes before each query."),
    "document_prefix": ("document_prefix", str, "Goes before each chunk."),
    "dimensions": ("dimensions", int, "Ask for vectors of this size."),
}


def with_endpoint_options(command: Callable[..., None]) -> Callable[..., None]:
    """`settings_given` makes them a part of `model`."""

    @wraps(command)
    def extended(**arguments: Any) -> None:
        command(**{name: value for name, value in arguments.items() if name not in _ENDPOINT})

    own, panel = signature(command), "OpenAI-compatible embedder (its key is PINCITE_EMBEDDING_KEY)"
    parameters = list(own.parameters.values())
    for name, (_, kind, text) in _ENDPOINT.items():
        annotation: Any = Annotated[kind | None, Option(help=text, rich_help_panel=panel)]
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    extended.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    return extended


def settings_given(context: Context) -> Any:
    """Those of a command's options that are settings, as keyword arguments."""
    given = {name: value for name, value in context.params.items() if name in Options.__annotations__}
    endpoint = {field: context.params.get(name) for name, (field, _, _) in _ENDPOINT.items()}
    if any(value is not None for value in endpoint.values()):
        given["model"] = ModelChoice(given["model"] or "", **endpoint)
    return given


def search_options(context: Context) -> Any:
    """Those of a command's options that steer a search, as keyword arguments. `meta` gives `metadata`."""
    given = {name: value for name, value in context.params.items() if name in SearchOptions.__annotations__}
    return given | {"pages": parse_pages(given.get("pages")), "metadata": parse_metadata(context.params.get("meta"))}


def parse_pages(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?", text)):
        raise UsageError(f"--pages takes a page or a range such as 3-7, not {text!r}")
    return int(match[1]), int(match[2] or match[1])


def parse_metadata(pairs: list[str] | None) -> Metadata | None:
    if not pairs:
        return None
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise UsageError(f"--meta takes KEY=VALUE, not {wrong[0]!r}")
    return {key: value for key, _, value in (pair.partition("=") for pair in pairs)}
