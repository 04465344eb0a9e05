"""Questions, each with where its evidence is, and the reading of their file."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from pincite.errors import UsageError, wrong_value

Text = Annotated[str, Meta(pattern=r"\S")]


class Cell(Struct, frozen=True):
    """A fraction must be a string, since JSON's 1.50 would not keep its last digit."""

    row: Text | int
    column: Text | int
    value: Text | int


class Question(Struct, frozen=True):
    question: Text
    document: Text | None = None
    pages: list[Annotated[int, Meta(ge=1)]] | None = None
    quote: Text | None = None
    cell: Cell | None = None

    def __post_init__(self) -> None:
        if not (self.document or self.pages or self.quote or self.cell):
            raise ValueError("it needs a `document`, `pages`, `quote` or `cell`")


GivenQuestions = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


def load_questions(given: GivenQuestions) -> list[Question]:
    entries = _in_file(Path(given)) if isinstance(given, str | os.PathLike) else _numbered(given, "")
    questions = []
    for place, entry in entries:
        try:
            questions.append(msgspec.convert(entry, Question))
        except msgspec.ValidationError as error:
            raise wrong_value(place, error) from error
    if not questions:
        raise UsageError("there are no questions to ask")
    return questions


def _in_file(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        text = path.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise UsageError(f"cannot read the questions in {path}: {error}") from error
    if text.lstrip().startswith("["):
        yield from _numbered(_decoded(text, str(path)), f"{path}, ")
        return
    # Not splitlines(), which also breaks at characters that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            place = f"{path}, line {number}"
            yield place, _decoded(line, place)


def _numbered(entries: Iterable[Any], prefix: str) -> Iterator[tuple[str, Any]]:
    return ((f"{prefix}question {number}", entry) for number, entry in enumerate(entries, 1))


def _decoded(text: str, place: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        raise UsageError(f"{place}: {error}") from error
