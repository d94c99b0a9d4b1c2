"""The one callback through which long functions report progress and are cancelled."""

from collections.abc import Callable

type Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and a short label. It cancels by raising `Cancelled`.

Long functions call it at least every quarter of a second, from the thread that called them.
"""


def quiet(share: float, label: str) -> None:
    """Report nothing and never cancel."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a stage that fills `start` to `end` of the whole."""
    return lambda share, label: progress(start + (end - start) * share, label)
