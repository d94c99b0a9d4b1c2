"""How numbers and lists are worded, alike in the window, the commands and the reports."""

import math
from collections.abc import Sequence


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 page`, `5,482 pages`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def score_text(score: float, digits: int = 4) -> str:
    """A score to `digits` significant digits: `0.09070`, `2.736e-05`."""
    if score == 0:
        return "0"
    if not 1e-4 <= abs(score) < 1e6:
        return f"{score:.{digits - 1}e}"
    return f"{score:.{max(digits - 1 - math.floor(math.log10(abs(score))), 0)}f}"


def capitalised(text: str) -> str:
    """With a capital at the start, and the rest as it is: `Log PageRank`."""
    return text[:1].upper() + text[1:]


def shortened(text: str, most: int) -> str:
    """At most `most` characters, ending in … where some are left out."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def listed(names: Sequence[str], most: int = 5, total: int | None = None) -> str:
    """`A`, `A and B`, `A, B, C and 12 more`. Give `total` where `names` is only the start."""
    shown = list(names[:most])
    rest = (len(names) if total is None else total) - len(shown)
    if rest:
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
