"""Opening a web: pick the reader, join the page and keyword files, and say what was done."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from ..errors import EigensurfError, FileError
from ..network import Network
from ..progress import Progress, part, quiet
from ..wording import capitalised, count, listed
from .assemble import both_ways
from .attach import attach, only_pages
from .cells import quoted
from .choices import AUTOMATIC, FORMATS, Choices
from .closing import closing_doubt, drop_closing_line
from .content import Content, FilePath
from .detect import detect
from .keywords import keywords_of
from .page_file import page_file
from .reading import Reading
from .roles import web_in_folder
lazy from .objects import from_object

type PageFiles = FilePath | Sequence[FilePath] | None

# Counting distinct links means sorting them, which a large web should not wait for.
_MOST_COUNTED = 500_000
_MOST_DECODED = 200_000
_MOST_CHECKED = 2_000
_ROLE_WORDS = {"links", "link", "edges", "edge", "edgelist", "list", "adjedges", "input"}


@dataclass(frozen=True)
class Opened:
    """A web and the account of how it was read."""

    web: Network
    summary: str
    notes: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    """What had to be assumed. Opening again with `choices` confirms it."""
    choices: Choices = AUTOMATIC
    columns: tuple[str, ...] = ()
    """The names that `choices.source`, `.target` and `.weight` can take."""
    sheets: tuple[str, ...] = ()
    """The names that `choices.sheet` can take."""


def load(
    source: Any,
    pages: PageFiles = None,
    keywords: FilePath | None = None,
    *,
    progress: Progress = quiet,
    **choices: Any,
) -> Network:
    """The web in a file, a folder, a networkx graph or a matrix (rows link out).

    `source` may also be a list of links, `[("a", "b"), …]`, or a dictionary of out-links.
    `pages` and `keywords` are further files. `choices` are the fields of `Choices`.
    """
    return _read(source, pages, keywords, Choices(**choices), progress)[1]


def open_web(
    source: Any,
    pages: PageFiles = None,
    keywords: FilePath | None = None,
    choices: Choices = AUTOMATIC,
    progress: Progress = quiet,
) -> Opened:
    """As `load`, with the account of how the web was read."""
    return _account(*_read(source, pages, keywords, choices, progress))


def open_text(
    text: str, choices: Choices = AUTOMATIC, name: str = "Pasted text", progress: Progress = quiet
) -> Opened:
    """The web in pasted or typed text, in any text format."""
    return open_web(Content.of_text(text, name), choices=choices, progress=progress)


def _read(
    source: Any, pages: PageFiles, keywords: FilePath | None, choices: Choices, progress: Progress
) -> tuple[Reading, Network]:
    inner = None
    if isinstance(source, str | PathLike) and choices.format != "folder":
        inner = web_in_folder(Path(source))
    if inner:
        source, pages, keywords = inner.links, pages or inner.pages, keywords or inner.keywords
    page_files = [pages] if isinstance(pages, str | PathLike) else list(pages or ())
    end = 0.7 if page_files or keywords else 1
    first = part(progress, 0, end)
    if isinstance(source, str | PathLike | Content):
        content = source if isinstance(source, Content) else Content(source, first)
        file = Reading(content, choices, first)
        file.facts += [f"from {content.path.name}"] * bool(inner)
        with _naming(file):
            web = _read_file(file)
    else:
        file = Reading(Content("The web"), choices, first)
        web = from_object(file, source)
    web = _directed_as_chosen(file, web)

    sides = [(path, False) for path in page_files] + ([(keywords, True)] if keywords else [])
    for k, (path, holds_keywords) in enumerate(sides):
        stage = part(part(progress, end, 1), k / len(sides), (k + 1) / len(sides))
        words = "keyword|term|tag" if holds_keywords else "page|node|title|vert"
        side = Reading(Content(path, stage), progress=stage, sheet_words=words)
        with _naming(side):
            ids = web.pages["id"]
            drop_closing_line(side, ids)
            table = keywords_of(side, ids) if holds_keywords else page_file(side, ids)
            leads = k == 0 and not holds_keywords
            if leads and choices.listed_only:
                web = _listed_only(file, web, table["id"])
            web = attach(side, web, table, lead=leads and web.pages.width == 1)
        file.notes += side.notes + side.questions
    return file, _with_decoded_titles(web) if isinstance(source, str | PathLike) else web


def _with_decoded_titles(web: Network) -> Network:
    """Where no page has a title, `C%2B%2B` gets the title C++."""
    if "title" in web.pages.columns or web.size > _MOST_DECODED:
        return web
    ids = web.pages["id"]
    encoded = ids.filter(ids.str.contains("%[0-9A-Fa-f]{2}"))
    titles = {page: title for page in encoded if "\ufffd" not in (title := unquote(page))}
    if not titles:
        return web
    return web.with_pages(web.pages.with_columns(title=ids.replace_strict(titles, default=None)))


@contextmanager
def _naming(file: Reading) -> Iterator[None]:
    """Put the file's name on any refusal, and on a guess at its encoding."""
    try:
        yield
    except FileError:
        raise
    except EigensurfError as refusal:
        raise file.refusal(str(refusal)) from refusal
    if encoding := file.content.guessed_encoding:
        name = file.content.path.name
        file.notes.append(
            f"{name} was read as {encoding}. If accents look wrong, save it as UTF-8."
        )


def _read_file(file: Reading) -> Network:
    if file.content.suffix == ".eigensurf":
        file.facts.append("Project")
        return import_module(".project", __package__).read_project(file.content.path).web
    drop_closing_line(file)
    name = file.choices.format or detect(file)
    file.settle(format=name)
    module, function = FORMATS[name].reader.split(".")
    web = getattr(import_module(f".{module}", __package__), function)(file)
    if not web.size:
        raise file.refusal("it holds no pages and no links.")
    if name in ("links", "lists") and not file.asked.format and (doubt := closing_doubt(web)):
        file.questions.append(doubt)
    if "keywords" in web.pages.columns:
        web = web.with_pages(web.pages.with_columns(pl.col("keywords").fill_null([])))
    return web.with_pages(web.pages, web_name(file.content.path))


def _directed_as_chosen(file: Reading, web: Network) -> Network:
    if file.choices.unweighted and web.weights is not None:
        web = replace(web, weights=None)
    if file.choices.reverse:
        file.facts.append("every link reversed")
        web = replace(web, sources=web.targets, targets=web.sources)
    if file.choices.undirected:
        file.facts.append("every link both ways")
        web = both_ways(web)
    return web


def _listed_only(file: Reading, web: Network, ids: pl.Series) -> Network:
    inner = only_pages(web, ids)
    if not inner.size:
        return web  # Joining the file then says that it shares no ids.
    lost = count(len(web.sources) - len(inner.sources), "link")
    file.facts.append(f"{count(web.size - inner.size, 'unlisted page')} and {lost} left out")
    return inner


def _account(file: Reading, web: Network) -> Opened:
    facts, links = list(dict.fromkeys(file.facts)), len(web.sources)
    facts += [f"{count(rows, 'row')} {what} skipped" for what, rows in file.left_out.items()]
    if links <= _MOST_COUNTED:
        # `web.link_count` would load scipy.
        pairs = pl.Series(web.sources.astype("int64") * web.size + web.targets)
        pairs = pairs if web.weights is None else pairs.filter(web.weights > 0)
        weightless, links = links - len(pairs), pairs.n_unique()
        repeats = len(pairs) - links
        facts += [f"{count(repeats, 'repeated link')} merged"] * bool(repeats)
        facts += [f"{count(weightless, 'link')} of weight 0"] * bool(weightless)
    if file.choices.format in ("links", "lists") and web.size <= _MOST_CHECKED:
        file.notes += _slips(web.pages["id"])
    if file.choices.format:
        facts.insert(0, FORMATS[file.choices.format].label)
    size = f"{count(web.size, 'page')}, {count(links, 'link') if links else 'no links'}"
    if links > _MOST_COUNTED:
        size += " as given"
    summary = f"{size}. {'; '.join(facts)}." if facts else f"{size}."
    notes, questions = tuple(file.notes), tuple(file.questions)
    return Opened(web, summary, notes, questions, file.choices, file.columns, file.sheets)


def _slips(ids: pl.Series) -> Iterator[str]:
    """Notes on ids that look like typing slips. Each is still a page of its own."""
    folded = ids.str.normalize("NFKC").str.to_lowercase().str.strip_chars(".")
    if len(twins := folded.filter(folded.is_duplicated())):
        names = listed([quoted(page) for page in ids.filter(folded == twins[0])])
        yield f"{names} differ only in letter case or marks, and are separate pages."
    words = ids.filter(ids.cast(pl.Int64, strict=False).is_null())
    if 0 < len(words) <= min(3, len(ids) / 5):
        yield f"All ids are numbers except {listed([quoted(page) for page in words])}."


def web_name(path: Path) -> str:
    """`wisconsin_edges.csv` gives Wisconsin, and `course-web/links.csv` gives Course web."""
    stem = re.sub(r"(\.[A-Za-z]{1,9})?(\.gz|\.bz2|\.xz)?$", "", path.resolve().name)
    for name in (stem, path.resolve().parent.name):
        words = [word for word in re.split(r"[-_\s]+", name) if word]
        while words and words[-1].lower() in _ROLE_WORDS:
            words.pop()
        if words and name.lower() not in ("downloads", "desktop", "documents", "tmp", "data"):
            stem = " ".join(words)
            break
    return capitalised(stem) or "Untitled"
