"""Hot loops: Python functions that numba compiles on first use, and the threads that run them."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, update_wrapper
from typing import Any

lazy import numba

THREADS = min(os.cpu_count() or 1, 8)
_pool = ThreadPoolExecutor(4 * THREADS, thread_name_prefix="eigensurf-kernel")


class Kernel[**P, R]:
    """A compiled function that releases the GIL. numba is imported only when one is called."""

    def __init__(self, py_func: Callable[P, R], fastmath: bool) -> None:
        self.py_func = py_func
        self._fastmath = fastmath
        update_wrapper(self, py_func)

    @cached_property
    def compiled(self) -> Any:
        options = {"nogil": True, "cache": True, "error_model": "numpy"}
        return numba.njit(fastmath=self._fastmath, **options)(self.py_func)

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self.compiled._numba_type_

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.compiled(*args, **kwargs)

    def sized(self, steps: int) -> Callable[P, R]:
        """The uncompiled source where about `steps` loop steps are over before numba has loaded.

        A kernel used this way must call no other kernel.
        """
        return self.py_func if steps <= 50_000 else self


def kernel[**P, R](py_func: Callable[P, R]) -> Kernel[P, R]:
    """Mark a hot loop."""
    return Kernel(py_func, fastmath=False)


def fast_kernel[**P, R](py_func: Callable[P, R]) -> Kernel[P, R]:
    """Mark a hot loop whose floating-point sums may be reordered, and which meets no NaN."""
    return Kernel(py_func, fastmath=True)


def in_threads[T, R](work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`work(item)` for each item at once, the first on this thread. `work` must not call this."""
    first, *rest = items
    others = [_pool.submit(work, item) for item in rest]
    return [work(first), *(future.result() for future in others)]
