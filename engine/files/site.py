"""HTML pages: their titles, text and keywords, and where their links lead."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

_BLOCKS = "p,div,li,br,td,th,dt,dd,h1,h2,h3,h4,h5,h6,pre,section,option"


class Page(NamedTuple):
    title: str
    text: str
    keywords: str
    base: str
    hrefs: list[str]


def parse_page(html: str) -> Page:
    tree = LexborHTMLParser(html)

    def attribute(selector: str, name: str) -> str:
        node = tree.css_first(selector)
        return "" if node is None else node.attributes.get(name) or ""

    hrefs = [node.attributes.get("href") or "" for node in tree.css("a[href],area[href]")]
    heading = tree.css_first("title") or tree.css_first("h1")
    title = "" if heading is None else " ".join(heading.text().split())
    keywords, base = attribute('meta[name="keywords" i]', "content"), attribute("base", "href")
    tree.strip_tags(["script", "style", "noscript", "template"])
    body = tree.css_first('main,[role="main"]') or tree.body
    if body is None:
        return Page(title, "", keywords, base, hrefs)
    for block in body.css(_BLOCKS):
        # Blocks part words; `<b>` in the middle of a word does not.
        block.insert_before(" ")
        block.insert_after(" ")
    return Page(title, " ".join(body.text().split()), keywords, base, hrefs)


class Site:
    """Resolves links among the pages of one folder. A page's id is its path inside the folder."""

    def __init__(self, ids: Iterable[str], name: str) -> None:
        self.ids, self.name = set(ids), name.lower()
        self.folded = {page.lower(): page for page in sorted(self.ids)}
        self._known: dict[tuple[str, str], str | None] = {}

    def target(self, page: str, base: str, href: str) -> str | None:
        """The page that a link leads to, or None where it leads outside."""
        key = (base, posixpath.dirname(page) + "\0" + href.partition("#")[0])
        if key not in self._known:
            try:
                self._known[key] = self._resolve(posixpath.dirname(page), base, href)
            except ValueError:
                self._known[key] = None
        return self._known[key]

    def _resolve(self, folder: str, base: str, href: str) -> str | None:
        href = href.strip().replace("\\", "/")
        if base and urlsplit(base).netloc:
            # A saved page keeps the base of the site that it came from.
            if (link := urlsplit(urljoin(base, href))).netloc == urlsplit(base).netloc:
                return self._page(unquote(link.path).lstrip("/"))
        elif base:
            href = posixpath.join(posixpath.dirname(base), href) if ":" not in href else href
        link = urlsplit(href)
        path = unquote(link.path)
        if link.scheme not in ("", "http", "https"):
            return None
        if link.netloc:
            # A mirror keeps each host as a folder, and some exercises write `http://name.html`.
            if link.netloc.lower() == self.name:
                return self._page(path.lstrip("/"))
            return self._page(link.netloc + path)
        return self._page(
            path.lstrip("/") if path.startswith("/") else posixpath.join(folder, path)
        )

    def _page(self, path: str) -> str | None:
        path = posixpath.normpath(path)
        inside = "" if path == "." else f"{path}/"
        names = (path, f"{inside}index.html", f"{inside}index.htm", f"{path}.html")
        exact = next((name for name in names if name in self.ids), None)
        return exact or next(filter(None, (self.folded.get(x.lower()) for x in names)), None)
