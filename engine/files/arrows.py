"""The ways in which people type an arrow."""

import re

ARROW = r"(?<!-)-+>|→|⟶|➔|=>|<-+>|↔|<-+|←"
_ARROW = re.compile(ARROW)

# These marks also occur in names, so they are arrows only after a single word.
_LOOSE = re.compile(r"([^\s,;]+) +(--|[-–—>=]|to) +(?=[^\s\[({])|(\d+)([-–>])(?=\d+$)")
_SENTENCE = re.compile(
    r"(?i)([^,;:\t]{1,200}?) (?:(?:links?|points?|has (?:a link|links)) to:? (.*)"
    r"|has no (?:out\S*? ?)?links\.?$)"
)
_BULLET = re.compile(r"^(?:[-*•–]|\d{1,4}[.)]) +(?=[\w\"])")
PAGES_LINE = re.compile(r"(?i:pages|nodes|vertices) *[:=] *+(?!\d*$)|V *= *(?=[{\[])")
LINKS_LINE = re.compile(r"(?i:links|edges|arcs) *[:=] *+(?!\d+$)|E *= *(?=[{\[])")
_WEIGHT_IN_ARROW = re.compile(r" -++ ?([\d.]++) ?-++> *([^,;>]+)$")
_PAIR = re.compile(r"\(\s*([^(),]+),([^(),]+)(?:,([^(),]+))?\)")


def with_arrows(line: str) -> str:
    """`1. A > B`, `Page A links to B and C.` and `(A, B), (B, C)` spelled with plain arrows."""
    line = _BULLET.sub("", line)
    if _ARROW.search(line):
        line = line if '"' in line else re.sub(r" (#|//|%) .*", "", line).rstrip()
        return _WEIGHT_IN_ARROW.sub(r" -> \2 (\1)", line)
    if match := _SENTENCE.match(line):
        targets = re.sub(r",? and ", ", ", (match[2] or "").removesuffix("."))
        return re.sub(r"\b[Pp]ages? (?=\w)", "", f"{match[1]} -> {targets}")
    if match := _LOOSE.match(line):
        return f"{match[1] or match[3]} {'<->' if match[2] == '--' else '->'} {line[match.end() :]}"
    if "(" not in line:
        return line
    # networkx prints a link's attributes as a dictionary.
    bare = re.sub(r", \{(?:'weight': ([^,{}]+))?[^{}]*\}\)", r", \1)", line)
    if re.fullmatch(r"(\w+ *=)?\s*(\w+View\()?[\s,;\[\]{})]*", _PAIR.sub("", bare)):
        pairs = [[x.strip(" '\"") for x in pair] for pair in _PAIR.findall(bare)]
        return "; ".join(f"{a} -> {b}" + (f" ({w})" if w else "") for a, b, w in pairs)
    return line


def has_dashes(lines: list[str]) -> bool:
    """Whether links are typed `A - B`, which does not show their direction."""
    found = (_LOOSE.match(_BULLET.sub("", line)) for line in lines if not _ARROW.search(line))
    return any(match and (match[2] or match[4]) in "-–—" for match in found)


def is_heading(line: str) -> bool:
    """Whether a line above the first arrow reads as a title, or as `Name: …`."""
    return ":" in line.replace("://", "") or (" " in line and not re.search(r"[,;\t]", line))


def has_arrows(lines: list[str]) -> bool:
    """Whether most lines with more than a name hold an arrow, or pages and links are declared."""
    declared = all(any(map(sign.match, lines[:6])) for sign in (PAGES_LINE, LINKS_LINE))
    if declared and sum(":" in line for line in lines) <= 2:
        return True
    bare = [re.sub(r'"[^"]*"', "q", with_arrows(line[:2000])) for line in lines]
    # Lines above the first arrow may be a heading.
    first = next((k for k, line in enumerate(bare[:4]) if _ARROW.search(line)), 0)
    bare = bare[first:] if all(map(is_heading, bare[:first])) else bare
    others = [line for line in bare if not _ARROW.search(line)]
    parted = sum(2 if re.search(r"[,;\t]", line) else 0.5 * (" " in line) for line in others)
    return len(bare) - len(others) > parted
