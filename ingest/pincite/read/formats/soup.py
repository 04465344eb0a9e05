"""HTML parsed with the end tags that it may leave out. html.parser would nest each row or paragraph in the last."""

from typing import Any

from bs4 import BeautifulSoup, Tag

_CELLS, _TERMS = {"td", "th"}, {"dt", "dd"}
_AROUND_PARAGRAPHS = {*_CELLS, *_TERMS, "article", "blockquote", "button", "div", "li", "section", "table", "template"}
# The open elements that a start tag closes, and those beyond which it does not look.
_CLOSES = {
    "p": ({"p"}, _AROUND_PARAGRAPHS),
    "li": ({"li"}, {"ul", "ol", "menu"}),
    **dict.fromkeys(_TERMS, (_TERMS, {"dl"})),
    **dict.fromkeys(_CELLS, (_CELLS, {"tr", "table"})),
    "tr": ({"tr", *_CELLS}, {"table", "thead", "tbody", "tfoot"}),
}


class Soup(BeautifulSoup):
    def __init__(self, markup: str) -> None:
        super().__init__(markup, "html.parser")

    def handle_starttag(self, name: str, *arguments: Any, **options: Any) -> Tag | None:
        while name in _CLOSES and (unclosed := self._innermost(*_CLOSES[name])):
            super().handle_endtag(unclosed)
        return super().handle_starttag(name, *arguments, **options)

    def handle_endtag(self, name: str, nsprefix: str | None = None) -> None:
        """One whose element is closed already must not close the cell or list item around its table or list."""
        if name not in _CLOSES or self._innermost({name}, _CLOSES[name][1]):
            super().handle_endtag(name, nsprefix)

    def _innermost(self, names: set[str], bounds: set[str]) -> str | None:
        if not any(map(self.open_tag_counter.get, names)):
            return None
        found = next(tag.name for tag in reversed(self.tagStack) if tag.name in names or tag.name in bounds)
        return found if found in names else None
