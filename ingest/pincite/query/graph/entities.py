"""The entity layer: one node for each name and type, whichever chunks and documents mention it."""

import re
import unicodedata
from collections.abc import Iterator

from pincite.embed.recognizer import Recognizer
from pincite.query.graph.derive import DocumentGraph
from pincite.query.graph.nodes import Edge, Node

_WITH_OWN_TEXT = ("section", "paragraph", "caption", "footnote", "cell")


def normalised(name: str) -> str:
    """Without case, punctuation, a possessive or a leading "the": "the U.S. Navy's" is "US Navy"."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace(".", "")
    words = re.sub(r"['’]s\b|[\s,;:'’\"“”()\[\]/–—-]", " ", folded).split()
    return " ".join(words[1:] if words[:1] == ["the"] and words[1:] else words)


class Entities:
    def __init__(self, model: str) -> None:
        self._recognizer = Recognizer(model)
        self._nodes: dict[str, Node] = {}

    def mentions(self, document: DocumentGraph) -> Iterator[Edge]:
        worded = [n for n in document.nodes.values() if n.kind in _WITH_OWN_TEXT and any(map(str.isalpha, n.text))]
        found = self._recognizer.find(node.text for node in worded)
        for node in worded:
            for entity_type, name in found[node.text]:
                if any(map(str.isalnum, name)):
                    entity = self._entity(entity_type, name)
                    entity.chunk_ids += _printing(name, node, document)
                    yield Edge(node.id, entity.id, "mentions", name)

    def nodes(self) -> dict[str, Node]:
        for node in self._nodes.values():
            node.chunk_ids = list(dict.fromkeys(node.chunk_ids))
        return self._nodes

    def _entity(self, entity_type: str, name: str) -> Node:
        key = f"entity:{entity_type}:{normalised(name)}"
        return self._nodes.setdefault(
            key, Node(id=key, kind="entity", text=name, chunk_ids=[], entity_type=entity_type)
        )


def _printing(name: str, node: Node, document: DocumentGraph) -> list[str]:
    """Of a paragraph that was split, only the pieces with the name."""
    return [key for key in node.chunk_ids if name in document.records[key].embedding_text] or node.chunk_ids
