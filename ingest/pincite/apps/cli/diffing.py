"""The `diff` command, and differences as text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pincite.api import Store
from pincite.apps.cli.options import AsJson, StorePath
from pincite.apps.cli.output import counted, print_json, print_table, say, shortened

if TYPE_CHECKING:
    from pincite.compare.difference import Difference
    from pincite.compare.tables import TableChange


_TABLES_SHOWN = 10
_COUNTS = ("kept", "changed", "same_text", "added", "removed", "words_lost")


def diff(
    first: Annotated[str, Argument(metavar="RUN|DOC", help="A run's id, or a document's id or file name.")],
    second: Annotated[str | None, Argument(metavar="[RUN]", help="Compare the store after each run.")] = None,
    old: Annotated[str | None, Option("--from", help="The old version: a run's id, or a source_version.")] = None,
    new: Annotated[str | None, Option("--to", help="The new version.", show_default="the latest")] = None,
    store: StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Show what a run changed, or how two runs or two versions of a document differ."""
    differences = Store(store).diff(first, second, old=old, new=new)
    if as_json:
        print_json({"documents": differences})
    else:
        show_differences(differences)


def show_differences(differences: Sequence["Difference"], most: int | None = None) -> None:
    """With `most`, only so many documents are listed, those that lose the most words first."""
    changed = [difference for difference in differences if not difference.is_empty]
    if not changed:
        say("No chunk differs.")
        return
    counts = [*_COUNTS, *(["tokens_to_embed"] if any(each.tokens_to_embed for each in changed) else [])]
    shown = sorted(changed, key=lambda each: -each.words_lost)[:most] if most and changed[most:] else changed
    rows = [[each.document_id, *(getattr(each, name) for name in counts)] for each in shown]
    if len(rows) > 1:
        total = "total" if shown is changed else f"total of {len(changed):,}, listed by --json"
        rows.append([total, *(sum(getattr(each, name) for each in changed) for name in counts)])
    print_table(["document", *(name.replace("_", " ") for name in counts)], rows)
    for difference in shown:
        _show_details(difference)
    if unchanged := len(differences) - len(changed):
        say(f"\nNo chunk differs in {counted(unchanged, 'other document')}.")


def _show_details(difference: "Difference") -> None:
    if not (difference.tables or difference.words_lost or difference.new_findings):
        return
    say(f"\n{difference.document_id}")
    for table in difference.tables[:_TABLES_SHOWN]:
        _show_table(table)
    if more := len(difference.tables[_TABLES_SHOWN:]):
        say(f"  and {counted(more, 'more table')}, listed by --json")
    if difference.words_lost:
        sample = " ".join(difference.lost_sample) + " …" * (difference.words_lost > len(difference.lost_sample))
        say(f"  {counted(difference.words_lost, 'word')} lost ({difference.lost_share:.1%}): {sample}")
    for name, count in difference.new_findings.items():
        say(f"  new finding {name} in {counted(count, 'chunk')}")


def _show_table(table: "TableChange") -> None:
    before, after = (shape and f"{shape[0]}×{shape[1]}" for shape in (table.shape_before, table.shape_after))
    if before and after:
        shapes = after if before == after else f"{before} → {after}"
        what = f"{shapes}, {counted(table.cells_changed, 'cell')} changed"
    else:
        what = f"{after}, added" if after else f"{before}, removed"
    page = f" on page {table.page_no}" if table.page_no else ""
    section = f" under {_quoted(table.headings[-1])}" if table.headings else ""
    say(f"  table{page}{section}: {what}")
    for cell in table.cells:
        say(f"    {_quoted(cell.row)}, {_quoted(cell.column)}: {_quoted(cell.before)} → {_quoted(cell.after)}")


def _quoted(text: str) -> str:
    return f'"{shortened(text)}"'
