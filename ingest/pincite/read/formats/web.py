"""HTML, through Docling's backend."""

import codecs
from collections import Counter

from bs4 import BeautifulSoup, Tag

from pincite.read.formats.backend import NO_PAGE, open_backend, to_reading
from pincite.read.formats.content import decode
from pincite.reading import Reading

# isort: split
from docling.backend.html_backend import HTMLDocumentBackend
from docling.datamodel.backend_options import HTMLBackendOptions

_OWN_FOOTER = ["article", "aside", "blockquote", "figure", "main", "section", "td"]


def read(data: bytes) -> Reading:
    return read_markup(decode(data), "html")


def read_markup(markup: str, kind: str) -> Reading:
    # The byte order mark overrules a charset that the page still declares.
    data = codecs.BOM_UTF8 + markup.encode()
    backend = open_backend(HTMLDocumentBackend, "html", data, HTMLBackendOptions(infer_furniture=False))
    soup = backend.soup
    assert soup is not None
    hidden_words = _remove_hidden(soup, backend)
    _gather_body(soup)
    for footer in soup("footer"):
        # Only the page's own footer is furniture: that of a quotation or an article says who wrote it.
        if footer.find_parent(_OWN_FOOTER):
            footer.name = "div"
    return to_reading(backend.convert(), kind, Counter({NO_PAGE: hidden_words}))


def _remove_hidden(soup: BeautifulSoup, backend: HTMLDocumentBackend) -> int:
    """Returns the number of words removed, which the backend would drop uncounted."""
    words = 0
    for tag in soup(True):
        if not tag.decomposed and (tag.name == "noscript" or backend._is_invisible_tag(tag)):
            words += len(tag.get_text(" ").split())
            tag.decompose()
    return words


def _gather_body(soup: BeautifulSoup) -> None:
    """The backend reads only the first `body`. A browser also shows what stands outside it."""
    for tag in soup(["html", "head", "body"]):
        tag.name = "div"
    title = soup.title
    if isinstance(title, Tag) and not title.find_parent("svg"):
        if soup.h1:
            # The backend reads `soup.title` as furniture, and would read it again as text.
            title.name = "template"
        else:
            title.name = "h1"
