"""Work in batches, on all threads, with a chance to cancel in between."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

from ..kernels import THREADS, in_threads
from ..progress import Progress

_BATCH_BYTES = 2_000_000


def batches_of(texts: pl.Series) -> list[pl.Series]:
    """The texts in one or more slices, each of about two megabytes."""
    ends = texts.str.len_bytes().cast(pl.Int64).cum_sum().to_numpy()
    marks = np.arange(_BATCH_BYTES, ends.max(initial=0), _BATCH_BYTES)
    cuts = np.unique([0, *ends.searchsorted(marks)])
    return [texts[a:b] for a, b in zip(cuts, [*cuts[1:], len(texts)], strict=True)]


def in_rounds[T, R](
    work: Callable[[T], R], items: Sequence[T], progress: Progress, label: str
) -> Iterator[R]:
    """`work(item)` for each item, in order."""
    for first in range(0, len(items), THREADS):
        progress(first / len(items), label)
        yield from in_threads(work, items[first : first + THREADS])
