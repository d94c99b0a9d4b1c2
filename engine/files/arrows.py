"""The ways in which people type an arrow."""

import re

ARROW = r"-+>|→|⟶|➔|=>|<-+>|↔|<-+|←"

# These marks also occur in names, so they are arrows only after a single word.
_LOOSE = re.compile(r"([^\s,;]+) +(--|[-–—>]|(?:links?|points?) to) +(?=\S)", re.IGNORECASE)
_PAIR = re.compile(r"\(\s*([^(),]+),([^(),]+)(?:,([^(),]+))?\)")


def with_arrows(line: str) -> str:
    """`A > B`, `A links to B`, `A -- B` and `(A, B), (B, C)` spelled with arrows."""
    if re.search(ARROW, line):
        return line
    if match := _LOOSE.match(line):
        return f"{match[1]} {'<->' if match[2] == '--' else '->'} {line[match.end() :]}"
    if "(" in line and re.fullmatch(r"(\w+ *=)?[\s,;\[\]{}]*", _PAIR.sub("", line)):
        pairs = [[x.strip(" '\"") for x in pair] for pair in _PAIR.findall(line)]
        return "; ".join(f"{a} -> {b}" + (f" ({w})" if w else "") for a, b, w in pairs)
    return line


def has_dashes(lines: list[str]) -> bool:
    """Whether links are typed `A - B`, which does not show their direction."""
    return any((match := _LOOSE.match(line)) and match[2] in "-–—" for line in lines)


def has_arrows(lines: list[str]) -> bool:
    """Whether most lines with more than a name hold an arrow."""
    bare = [re.sub(r'"[^"]*"', "q", with_arrows(line[:2000])) for line in lines]
    others = [line for line in bare if not re.search(ARROW, line)]
    parted = sum(2 if re.search(r"[,;\t]", line) else 0.5 * (" " in line) for line in others)
    return len(bare) - len(others) > parted
