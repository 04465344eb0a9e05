"""The command that looks into the document graph, and exports it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from pincite.api import Store
from pincite.apps.cli import options as shared
from pincite.apps.cli.output import counted, print_json, print_table, say, shortened
from pincite.errors import UsageError

if TYPE_CHECKING:
    from pincite.query.graph.graph import Graph
    from pincite.query.graph.nodes import Node


class _OptionalModel(TyperCommand):
    """Typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        followed = zip(args, [*args[1:], "-"], strict=False)
        filled = [f"{word}=" if word == "--entities" and after.startswith("-") else word for word, after in followed]
        return super().parse_args(ctx, filled)


def graph(
    names: Annotated[
        list[str] | None,
        Argument(metavar="DOC [NODE]", help="NODE is a self_ref, a chunk id or a label. With --out, any documents."),
    ] = None,
    store: shared.StorePath = None,
    also: Annotated[list[str] | None, Option(metavar="DOC", help="Take in this document too. Repeatable.")] = None,
    entities: Annotated[
        str | None, Option(metavar="[MODEL]", help="Add named entities.", show_default="dslim/bert-base-NER")
    ] = None,
    out: Annotated[Path | None, Option(dir_okay=False, help="Write a .graphml file, by default of all.")] = None,
    as_json: shared.AsJson = False,
) -> None:
    """List a node's neighbours in the document graph, or export the graph."""
    from pincite.query.graph.graph import check_target

    given, model = names or [], entities == "" or entities or False
    if out is None and len(given) not in (1, 2):
        raise UsageError("give a document and at most one node, or --out")
    with Store(store) as opened:
        if out:
            check_target(out, opened.path)  # Before the long work.
        found = opened.graph(*(given if out else given[:1]), *(also or ()), entities=model)
        if out:
            _export(found, out, as_json)
            return
        name = given[1] if given[1:] else f"{opened.document_id(given[0])}#"
    if as_json:
        print_json({"nodes": found.find(name), "neighbours": found.neighbours(name)})
    else:
        for node in found.find(name):
            _show(found, node)


graph.parser = _OptionalModel  # type: ignore[attr-defined]


def _export(found: "Graph", out: Path, as_json: bool) -> None:
    found.save(out)
    if as_json:
        print_json({"out": str(out), "nodes": len(found.nodes), "edges": len(found.edges)})
    else:
        say(f"Wrote {counted(len(found.nodes), 'node')} and {counted(len(found.edges), 'edge')} to {out}.")


def _show(found: "Graph", node: "Node") -> None:
    say(f"{node.kind} {node.id}: {shortened(node.text)}")
    if node.box:
        say(f"page {node.page_no}, box {list(node.box)}")
    if node.kind != "document":
        say(f"chunks {' '.join(node.chunk_ids) or 'none'}")
    if labels := [f'{name} "{text}"' for name, text in (("row", node.row), ("column", node.column)) if text]:
        say(", ".join(labels))
    say()
    rows = (
        (
            f"{'→' if each.direction == 'out' else '←'} {each.relation}",
            each.node.kind,
            each.node.ref if each.node.document_id == node.document_id else each.node.id,
            each.node.page_no or "",
            shortened(each.node.text),
        )
        for each in found.neighbours(node.id)
    )
    print_table(("Link", "Kind", "Node", "Page", "Text"), rows)
    say()
