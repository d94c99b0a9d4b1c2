"""Links typed with arrows: `A -> B, C`, with chains, weights and a list of the pages above."""

import re
from collections.abc import Iterator
from typing import Any

from ..network import Network
from ..progress import part
from .arrows import ARROW, LINKS_LINE, PAGES_LINE, has_dashes, is_heading, with_arrows
from .assemble import Builder
from .cells import is_number, quoted
from .reading import Reading, tracked
from .table import content_lines, each_line

NOBODY = re.compile(r"(?i)\(?([-–—∅]|none|nothing|no (out\S*? ?)?links|dangling( \w+)?)?\)?")
"""What people write for the targets of a page that has none."""

_ARROW = re.compile(rf'"[^"]*"|({ARROW})')
_NAME = re.compile(r'"([^"]*)"|([^,;\t\s][^,;\t]*)')
_WEIGHTED = re.compile(r"(.*[^\s])\s*+(?:(?<=\s)\(|\[|:\s) *(?:weight *= *)?([-\d.,/]+) *[)\]]?")
_LAST_NUMBER = re.compile(r"(.*[^\s,;])[\s,;]++(-?[\d./]+)")
_LONGEST_SIDE = 2000

type Target = tuple[str, str | None]
"""A page, and the weight of the link to it."""


def read_arrows(file: Reading) -> Network:
    builder = Builder(file)
    if file.asked.format is None and has_dashes([x for _, x in content_lines(file.text, 200)]):
        file.questions.append("“A - B” was read as a link from A to B.")
    statements = list(_statements(file, builder))
    starts = {parts[0] for _, *parts in statements if len(parts) > 1}
    sources = {name for start in starts for name in _names(start)}
    end_in_numbers = all(x[-1].rstrip()[-1:].isdigit() for x in statements if len(x) > 2)
    style, on_top = _Style(sources | builder.rows.keys(), end_in_numbers), True
    for number, *parts in tracked(statements, part(file.advance, 0.4, 1), 5_000):
        if len(parts) == 1:
            text = parts[0]
            if on_top and is_heading(text) and (":" in text or not style.spaced):
                file.notes.append(f"The title {quoted(text)} was skipped.")
            elif re.search(r"[,;\t:]", text) or (" " in text and not style.spaced):
                raise file.refusal(f"{quoted(text)} has no arrow. Write “A -> B, C”.", number)
            else:
                builder.page(text.strip('"'))
            continue
        on_top, groups = False, [style.pages(side) for side in parts[0::2]]
        if not all(groups[:-1]):
            raise file.refusal("an arrow has no page before it.", number)
        for page, _ in groups[0]:
            builder.page(page)
        for left, arrow, right in zip(groups, parts[1::2], groups[1:], strict=False):
            forth, back = not arrow.endswith(("-", "←")), arrow.startswith(("<", "←", "↔"))
            for a, _ in left:
                for b, weight in right:
                    builder.link(*((a, b) if forth else (b, a)), weight, forth and back, number)
    return builder.web(ordered=True)


def _statements(file: Reading, builder: Builder) -> Iterator[tuple[Any, ...]]:
    """Each statement's line, then its sides and arrows in turn. Listed pages go to `builder`."""
    under_links = False
    for number, line in each_line(file.text, part(file.advance, 0, 0.4)):
        if listing := PAGES_LINE.match(line):
            names = line[listing.end() :]
            for page in _names(names) if re.search('[,;"]', names) else names.strip("{}[]").split():
                builder.page(page.strip("'"))
            continue
        if heading := LINKS_LINE.match(line):
            line, under_links = line[heading.end() :], True
        line = with_arrows(line).removesuffix(";")
        if under_links and (pair := re.fullmatch(r"(\w+)[\s,]+(\w+)", line)):
            line = f"{pair[1]} -> {pair[2]}"
        # `A -> B; B -> C` and `A -> B, B -> C` are two statements each.
        cuts = (line.split(mark) for mark in ";," if mark in line and '"' not in line)
        for text in next((x for x in cuts if all(map(_ARROW.search, x))), [line]):
            if text.strip("[]{} "):
                yield number, *_sides(text)


def _sides(statement: str) -> list[str]:
    parts, start = [], 0
    for match in _ARROW.finditer(statement):
        if match[1]:
            parts += (statement[start : match.start()], match[1])
            start = match.end()
    return [*parts, statement[start:]]


def _names(text: str) -> list[str]:
    found = _NAME.findall(text.strip().strip("{}[]"))
    return [
        name or bare.strip() for name, bare in found if name or not NOBODY.fullmatch(bare.strip())
    ]


class _Style:
    """How pages are named in one file, as shown by those that are known to be pages."""

    def __init__(self, known: set[str], end_in_numbers: bool) -> None:
        self.known = known
        self.spaced = any(" " in name for name in known)
        self.bare_weights = end_in_numbers and not self.spaced and not any(map(is_number, known))

    def pages(self, text: str) -> list[Target]:
        """The pages on one side of an arrow."""
        if (text := text.strip()) in self.known and "," not in text:
            return [(text, None)]
        if len(text) > _LONGEST_SIDE:
            return [(name, None) for name in self._names(text)]
        several = len(re.findall(r"\([\d.,/]+\)", text)) > 1
        found = []
        for item in re.split(r"(?<=\))[,;]", text) if several else [text]:
            match = _WEIGHTED.fullmatch(item.strip())
            if not match and self.bare_weights and (last := _LAST_NUMBER.fullmatch(item)):
                match = last if self._is_page([last[1]]) else None
            item, weight = match.groups() if match and is_number(match[2]) else (item, None)
            found += [(name, weight) for name in self._names(item)]
        return found

    def _names(self, text: str) -> list[str]:
        """`B C` and `B and C` are two pages where B or C is known, and no name has a space."""
        names = []
        for name in _names(text):
            if name.endswith(".") and name not in self.known and self._is_page(name[:-1].split()):
                name = name[:-1]  # The end of a sentence.
            words = [word for word in name.split() if word not in ("and", "&")]
            is_several = " " in name and not self.spaced and f'"{name}"' not in text
            names += words if is_several and self._is_page(words) else [name]
        return names

    def _is_page(self, words: list[str]) -> bool:
        return not self.known.isdisjoint(words) or {len(word) for word in words} == {1}
