"""A folder: HTML pages make a web, and texts or e-mails make pages without links."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from ..errors import FileError
from ..memory import require_memory
from ..network import Network
from ..wording import count, listed
from .assemble import Builder
from .content import Content
from .limits import MOST_FILES
from .mail import is_mail, mail_fields
from .reading import Reading
lazy from .site import Site, parse_page, without_site_name

_HTML = (".html", ".htm", ".xhtml", ".shtml")
_HTML_START = rb"(?is)(\xef\xbb\xbf)?\s*(<[?!].*?>\s*)??<(!doctype html|html)"
_TEXT = (".txt", ".text", ".md", ".rst", ".eml", ".msg", ".email", "")


def read_folder(file: Reading) -> Network:
    if not file.content.is_folder:
        raise file.refusal("this is not a folder.")
    paths = _files(file)
    pages = {name: path for name, path in paths.items() if _is_html(path)}
    texts = {
        name: path
        for name, path in paths.items()
        if name not in pages and (path.suffix.lower() in _TEXT or path.suffix[1:2].isdigit())
    }
    is_site = len(pages) > len(texts) / 10
    chosen = pages if is_site else texts
    if not chosen:
        raise file.refusal("this folder holds no HTML pages, text files or e-mails.")
    require_memory(4 * sum(path.stat().st_size for path in chosen.values()), "This folder")
    builder, unread = Builder(file), []
    (_add_site if is_site else _add_texts)(builder, chosen, unread)
    if unread:
        file.notes.append(f"{count(len(unread), 'file')} could not be read: {listed(unread)}.")
    if others := len(paths) - len(chosen):
        file.facts.append(f"{count(others, 'other file')} skipped")
    return builder.web()


def _is_html(path: Path) -> bool:
    """wget names a page after its address, so `about` and `item.php?id=3` may be HTML too."""
    if path.suffix.lower() in _HTML:
        return True
    if path.suffix and not re.search(r"(?i)\?|\.(php|aspx?|jsp|cgi|html?)(@|$)", path.name):
        return False
    with suppress(OSError), path.open("rb") as stream:
        return re.match(_HTML_START, stream.read(2000)) is not None
    return False


def _files(file: Reading) -> dict[str, Path]:
    """Each file by its path inside the folder. Hidden files and links to elsewhere are left."""
    root, found = file.content.path.resolve(), {}
    for folder, folders, names in os.walk(root):
        file.progress(0, f"Listing {root.name}")
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        for name in names:
            path = Path(folder, name)
            if name.startswith(".") or not path.is_file():
                continue
            if not path.is_symlink() or path.resolve().is_relative_to(root):
                page = path.relative_to(root).as_posix().encode(errors="replace").decode()
                found[unicodedata.normalize("NFC", page)] = path
        if len(found) > MOST_FILES:
            raise file.refusal(f"a folder may hold at most {MOST_FILES:,} files.")
    return dict(sorted(found.items()))


def _add_site(builder: Builder, paths: dict[str, Path], unread: list[str]) -> None:
    file, site, outside = builder.file, Site(paths, builder.file.content.path.resolve().name), 0
    for name in paths:
        builder.page(name)
    for k, (name, path) in enumerate(paths.items()):
        file.advance(k / len(paths))
        try:
            content = Content(path)
            declared = re.search(rb"(?i)<meta[^>]+charset", content.data[:1024])
            page = parse_page(content.data if declared else content.text)
        except FileError:
            unread.append(name)
            continue
        builder.page(
            name, {"title": page.title, "keywords": page.keywords, "text": page.text}.items()
        )
        for href in page.hrefs:
            if href.strip()[:1] in ("", "#"):
                continue
            target = site.target(name, page.base, href)
            if target is None:
                outside += 1
            elif target != name or "#" not in href:  # A jump within the page is not a link.
                builder.link(name, target)
    builder.columns["title"] = without_site_name(builder.columns.get("title", {}))
    file.facts.append("HTML pages")
    if outside:
        file.facts.append(f"{count(outside, 'link')} leading outside left out")


def _add_texts(builder: Builder, paths: dict[str, Path], unread: list[str]) -> None:
    for k, (name, path) in enumerate(paths.items()):
        builder.file.advance(k / len(paths))
        content = Content(path)
        try:
            fields = mail_fields(content.data) if is_mail(content.data) else {"text": content.text}
        except FileError:
            unread.append(name)
            continue
        # People sort messages into folders, which makes the folder a label.
        folder = name.rpartition("/")[0] or fields.get("folder")
        builder.page(name, (fields | {"folder": folder}).items())
    builder.file.facts.append("texts and e-mails")
