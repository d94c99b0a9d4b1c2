"""Pajek: `*Vertices`, then `*Arcs`, `*Edges`, their list forms, or `*Matrix`."""

import re
from dataclasses import replace

import polars as pl

from ..network import Network
from .assemble import Builder, numbered_pages
from .cells import is_whole, quoted
from .limits import require_room
from .reading import Reading

# Labels may hold stray quotes, so a label ends at the last quote before a space or the line's end.
_VERTEX = re.compile(r'(\S+)(?:\s+(?:"(.*?)"(?=\s|$)|(\S+)))?')
_LINK_SECTIONS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")


def read_pajek(file: Reading) -> Network:
    builder, titles = Builder(file), {}
    n, section, matrix_row = None, "", 0
    lines = file.text.split("\n")

    def vertex(word: str) -> str:
        if not is_whole(word) or not 1 <= int(word) <= (n or 0):
            raise file.refusal(f"{quoted(word)} is not a vertex from 1 to {n or 0:,}.", number)
        return str(int(word))

    for number, line in enumerate(lines, 1):
        if number % 20_000 == 0:
            file.advance(number / len(lines))
        words = line.split()
        if not words or words[0].startswith(("%", "#")):
            continue
        if words[0].startswith("*"):
            section, matrix_row = words[0].lower(), 0
            if n is not None and section not in _LINK_SECTIONS:
                file.notes.append(f"Only the first network was read, up to line {number}.")
                break
            if section == "*vertices":
                if len(words) < 2 or not is_whole(words[1]):
                    raise file.refusal("*Vertices needs their number.", number)
                n = int(words[1])
                require_room(n, 0)
        elif section == "*vertices" and (match := _VERTEX.match(line.strip())):
            titles[vertex(match[1])] = match[2] or match[3]
        elif section == "*matrix":
            matrix_row += 1
            if len(words) != n:
                raise file.refusal(f"this row has {len(words)} entries, not {n}.", number)
            for column, entry in enumerate(words, 1):
                if entry.strip("0."):
                    builder.link(vertex(str(matrix_row)), str(column), entry, line=number)
        elif section.endswith("list"):
            for word in words[1:]:
                builder.link(vertex(words[0]), vertex(word), None, "edges" in section, number)
        elif section in _LINK_SECTIONS and len(words) > 1:
            # Drawing options such as `c Blue` may stand where the weight would.
            is_option = len(words) > 3 and words[2].isalpha()
            weight = None if is_option or len(words) == 2 else words[2]
            builder.link(vertex(words[0]), vertex(words[1]), weight, section == "*edges", number)
        else:
            raise file.refusal(f"{quoted(line)} is neither a vertex nor a link.", number)
    if n is None:
        raise file.refusal("it has no *Vertices line.")
    if section == "*vertices" and len(titles) < n:
        raise file.refusal(
            f"it promises {n:,} vertices and holds {len(titles):,}. Is it cut short?"
        )
    web, pages = builder.web(), numbered_pages(n)
    if any(titles.values()):
        title = pl.col("id").replace_strict(titles, default=None, return_dtype=pl.String)
        pages = pages.with_columns(title=title)
    rows = web.pages["id"].cast(pl.Int64).to_numpy() - 1
    return replace(web, pages=pages, sources=rows[web.sources], targets=rows[web.targets])
