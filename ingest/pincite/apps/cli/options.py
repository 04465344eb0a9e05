"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pincite.errors import UsageError
from pincite.manifest import Metadata
from pincite.settings import Engine, TableFormat

_SETTINGS = "Settings (saved in the store)"

StorePath = Annotated[
    Path | None, Option("--store", envvar="PINCITE_STORE", help="The store's folder.", show_default="./pincite-store")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Password = Annotated[str | None, Option(envvar="PINCITE_PASSWORD", help="Opens locked PDFs. It is never stored.")]
DocumentName = Annotated[str | None, Option("--document", help="Only this document: an id or a file name.")]

Model = Annotated[str | None, Option(help="A sentence-transformers model or folder.", rich_help_panel=_SETTINGS)]
EngineName = Annotated[Engine | None, Option(help="The PDF reader.", rich_help_panel=_SETTINGS)]
MaxTokens = Annotated[int | None, Option(help="The most tokens in a chunk.", rich_help_panel=_SETTINGS)]
TableForm = Annotated[TableFormat | None, Option(help="How a table is written as text.", rich_help_panel=_SETTINGS)]
RepeatHeader = Annotated[bool | None, Option(help="Give each piece of a table its header.", rich_help_panel=_SETTINGS)]
OmitHeader = Annotated[
    bool | None, Option(help="Drop the header where a row only fits without it.", rich_help_panel=_SETTINGS)
]
MergePeers = Annotated[bool | None, Option(help="Merge small neighbours under one heading.", rich_help_panel=_SETTINGS)]


def parse_metadata(pairs: list[str] | None) -> Metadata | None:
    if not pairs:
        return None
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise UsageError(f"--meta takes KEY=VALUE, not {wrong[0]!r}")
    return {key: value for key, _, value in (pair.partition("=") for pair in pairs)}
