"""Work in batches, on all threads, with a chance to cancel in between."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from ..kernels import THREADS, in_threads
from ..progress import Progress

T = TypeVar("T")
R = TypeVar("R")


def in_rounds(
    work: Callable[[T], R], items: Sequence[T], progress: Progress, label: str
) -> Iterator[R]:
    """`work(item)` for each item, in order."""
    for first in range(0, len(items), THREADS):
        progress(first / len(items), label)
        yield from in_threads(work, items[first : first + THREADS])
