"""Keeping the process no larger than what it holds. Only glibc needs to be told."""

import sys
lazy import ctypes

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Threads get heaps of their own, and each would keep the room of a large web's arrays."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def hand_back_free_memory() -> None:
    """Long work leaves holes in the heap: about 400 MB after a million pages were opened."""
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
