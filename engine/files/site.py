"""HTML pages: their titles, text and keywords, and where their links lead."""

import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

_BLOCKS = "p,div,li,br,td,th,dt,dd,h1,h2,h3,h4,h5,h6,pre,section,option"


class Page(NamedTuple):
    title: str
    text: str
    keywords: str
    base: str
    hrefs: list[str]


def parse_page(html: str | bytes) -> Page:
    """Bytes are read in the encoding that they declare."""
    tree = LexborHTMLParser(html, encoding=True)

    def attribute(selector: str, name: str) -> str:
        node = tree.css_first(selector)
        return "" if node is None else node.attributes.get(name) or ""

    hrefs = [node.attributes.get("href") or "" for node in tree.css("a[href],area[href]")]
    heading = tree.css_first("title") or tree.css_first("h1")
    title = "" if heading is None else " ".join(heading.text().split()).rstrip("¶ ")
    keywords, base = attribute('meta[name="keywords" i]', "content"), attribute("base", "href")
    tree.strip_tags(["script", "style", "noscript", "template"])
    body = tree.css_first('main,[role="main"]') or tree.body
    if body is None:
        return Page(title, "", keywords, base, hrefs)
    for block in body.css(_BLOCKS):
        # Blocks part words; `<b>` in the middle of a word does not.
        block.insert_before(" ")
        block.insert_after(" ")
    return Page(title, " ".join(body.text().replace("¶", " ").split()), keywords, base, hrefs)


def without_site_name(titles: dict[int, str]) -> dict[int, str]:
    """Without the ending, and then the opening, that most titles share beside a dash or a bar."""
    for pattern in (r".+( [-–—|·] .+)", r"(.+? [-–—|·] ).+"):
        found = {k: match for k, x in titles.items() if (match := re.fullmatch(pattern, x))}
        for name, times in Counter(match[1] for match in found.values()).most_common(1):
            if times > max(2, len(titles) / 2):
                spans = {k: match.span(1) for k, match in found.items() if match[1] == name}
                titles = titles | {k: titles[k][:a] + titles[k][b:] for k, (a, b) in spans.items()}
    return titles


class Site:
    """Resolves links among the pages of one folder. A page's id is its path inside the folder."""

    def __init__(self, ids: Iterable[str], name: str) -> None:
        self.ids, self.name = set(ids), name.lower().removeprefix("www.")
        self.folded = {page.lower(): page for page in sorted(self.ids)}
        self._known: dict[tuple[str, str, str], str | None] = {}

    def target(self, page: str, base: str, href: str) -> str | None:
        """The page that a link leads to, or None where it leads outside."""
        folder, name = posixpath.split(page)
        href = href.strip().replace("\\", "/").partition("#")[0]
        if href.startswith("?") and not base:
            href = quote(name.partition("?")[0]) + href
        key = (folder, base, href)
        if key not in self._known:
            try:
                self._known[key] = self._resolve(*key)
            except ValueError:
                self._known[key] = None
        return self._known[key]

    def _resolve(self, folder: str, base: str, href: str) -> str | None:
        # A saved page keeps the base of the site that it came from.
        if home := urlsplit(base).netloc:
            href = urljoin(base, href)
        elif base and not urlsplit(href).scheme:
            href = posixpath.join(posixpath.dirname(base), href)
        link = urlsplit(href)
        host, path = link.netloc.lower(), unicodedata.normalize("NFC", unquote(link.path))
        if link.scheme not in ("", "http", "https"):
            return None
        if not host and not path.startswith("/"):
            return self._page(posixpath.join(folder, path), link.query)
        # A mirror keeps each host as a folder, and some exercises write `http://name.html`.
        top = folder.partition("/")[0]
        places = [host + path] if host else [top + path] * ("." in top)
        if host.removeprefix("www.") in ("", self.name, home.lower().removeprefix("www.")):
            # The folder is the site's root, or the part of the site that has its name.
            places += [path.lstrip("/"), *re.findall(f"(?i)/{re.escape(self.name)}/(.*)", path)]
        return next(filter(None, (self._page(place, link.query) for place in places)), None)

    def _page(self, path: str, query: str) -> str | None:
        path = posixpath.normpath(path)
        inside = "" if path == "." else f"{path}/"
        names = [path, f"{inside}index.html", f"{inside}index.htm", f"{path}.html"]
        if query:  # wget keeps it in the file's name, after @ on Windows.
            query = unquote(query).replace("/", "%2F")
            kept = [f"{name}{mark}{query}" for name in names[:2] for mark in "?@"]
            names = [*kept, *(f"{name}.html" for name in kept), *names]
        exact = next((name for name in names if name in self.ids), None)
        return exact or next(filter(None, (self.folded.get(x.lower()) for x in names)), None)
