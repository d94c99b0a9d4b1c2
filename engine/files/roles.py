"""What each of several files is for, and a first look into one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import EigensurfError
from ..network import Network
from .closing import drop_closing_line
from .content import Content, FilePath
from .detect import detect
from .reading import Reading
lazy from .matlab import describe

_NAMED = {
    "keywords": r"keyword|terms?\b|tags?\b|categor",
    "pages": r"nodes?\b|pages?\b|titles?\b|labels?\b|names?\b|articles?\b|vertices|docs?\b",
    "links": r"edges?|links?|arcs?\b|adj|matrix",
}
_ROLE_OF_FORMAT = {"pages": "pages", "texts": "pages", "keywords": "keywords"}


@dataclass(frozen=True)
class Roles:
    """`links` is None where the files belong to the web that is open."""

    links: Path | None = None
    pages: Path | None = None
    keywords: Path | None = None
    sure: bool = True
    more_pages: tuple[Path, ...] = ()
    """Further page files. `open_web` takes several as `pages=[pages, *more_pages]`."""


def web_in_folder(folder: Path) -> Roles | None:
    """The project, or the link list and its companions, in a folder that has no HTML pages."""
    try:
        paths = sorted(x for x in folder.iterdir() if x.is_file() and not x.is_symlink())
    except OSError:
        return None

    def called(pattern: str) -> list[Path]:
        return [path for path in paths if re.fullmatch(pattern, path.name.lower())]

    if called(r".*\.[xs]?html?"):
        return None
    if len(projects := called(r"[^.].*\.eigensurf")) == 1:
        return Roles(projects[0])
    table = r"\.(csv|tsv|txt|xlsx)(\.gz)?"
    stems = ("(links|edges)", "(pages|titles|nodes)", "keywords")
    links, pages, keywords = (next(iter(called(stem + table)), None) for stem in stems)
    # Among texts, `links.txt` is one more text.
    if links is None or (".txt" in links.name.lower() and not (pages or keywords)):
        return None
    return Roles(links, pages, keywords)


def guess_roles(paths: Sequence[FilePath], web: Network | None = None) -> Roles:
    """Sort files into links, pages and keywords. `web` is the open web, which they may describe."""
    found: dict[str, list[Path]] = {"links": [], "pages": [], "keywords": []}
    sure, fitting = True, True
    for path in map(Path, paths):
        role, clear, fits = _role(path, web, len(paths) > 1)
        found[role].append(path)
        sure, fitting = sure and clear, fitting and fits
    links, pages, keywords = found.values()
    pages.sort(key=lambda path: "label" in path.name.lower())
    if not links and not fitting:
        links.append((pages or keywords).pop(0))
    while len(links) > 1 or len(keywords) > 1:
        sure = False
        spare = (links if len(links) > 1 else keywords).pop()
        (pages if not pages or keywords else keywords).append(spare)
    first = [group[0] if group else None for group in (links, pages, keywords)]
    return Roles(*first, sure=sure, more_pages=tuple(pages[1:]))


def _role(path: Path, web: Network | None, among_others: bool) -> tuple[str, bool, bool]:
    """The file's role, whether that is clear, and whether it speaks of the open web's pages."""
    words = re.sub(r"[\W_\d]+", " ", path.name.lower())
    by_name = next((role for role, sign in _NAMED.items() if re.search(sign, words)), None)
    if re.search(_NAMED["links"], words):
        by_name = "links"
    if path.suffix.lower() == ".eigensurf":
        return "links", True, False
    try:
        file = Reading(Content(path))
        drop_closing_line(file)
        kind = detect(file)
        role = _ROLE_OF_FORMAT.get(kind, "links")
        if kind not in (*_ROLE_OF_FORMAT, "links", "lists", "json"):
            return role, True, False
        firsts, others = _names_in(file)
    except EigensurfError:
        return by_name or "links", True, False  # Opening it will name the fault.
    fits = False
    if web is not None and firsts:
        known = web.pages["id"].append(web.labels) if web.size < 100_000 else web.pages["id"]
        fits = known.is_in(list(firsts)).sum() >= 0.5 * min(len(firsts), web.size)
        fits |= kind == "keywords" and known.is_in(list(others)).sum() > web.size / 2
    if role != "links":
        return by_name if by_name == "keywords" else role, True, fits
    one_sided = len(firsts & others) <= 0.1 * min(len(firsts), len(others))
    if by_name in ("pages", "keywords") and (among_others or fits) and (one_sided or among_others):
        return by_name, True, fits
    if one_sided and by_name is None and (among_others or fits):
        return "keywords", False, fits
    return "links", True, False


def _names_in(file: Reading) -> tuple[set[str], set[str]]:
    """The names that start the first rows, and the names that follow them."""
    if not file.content.is_workbook and file.content.head.lstrip().startswith("{"):
        head = file.content.head
        return set(re.findall(r'"([^"]*)"\s*:', head)), set(re.findall(r'"([^"]*)"\s*[],]', head))
    if file.choices.separator is None and not file.content.is_workbook:
        lines = file.content.head.splitlines()[:2000]
        rows = [re.split(r"\s*(?:[:,;→]|->)\s*", line.strip()) for line in lines if line.strip()]
        rows = [[row[0], *" ".join(row[1:]).split()] for row in rows]
    else:
        rows = file.sample.head
    return {row[0] for row in rows}, {cell for row in rows for cell in row[1:]}


def preview(path: FilePath, lines: int = 40) -> str:
    """The first lines of a file, the first rows of a workbook, or the first names in a folder."""
    content = Content(path)
    try:
        if content.is_folder:
            shown = sorted(entry.name for entry in content.path.iterdir())
        elif content.is_matlab:
            shown = describe(Reading(content))
        elif content.is_workbook:
            shown = ["\t".join(row) for row in Reading(content).sample.head[:lines]]
        else:
            shown = content.head.split("\n", lines)
    except (EigensurfError, OSError) as refusal:
        return str(refusal)
    return "\n".join(line if len(line) <= 300 else f"{line[:300]}…" for line in shown[:lines])
