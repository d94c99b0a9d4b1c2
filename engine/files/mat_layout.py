"""Checking the layout of a MAT-file. scipy's reader trusts it, and crashes on a damaged one."""

import struct
import zlib
from collections.abc import Iterator

from ..memory import require_memory
from . import limits

_HEADER, _ARRAY, _PACKED = 128, 14, 15
_PLAIN = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
# How many plain elements start an array, by its class. Only containers have arrays after them.
_CONTAINERS = {1: 3, 2: 5, 3: 6, 16: 3, 17: 4}
_OTHERS = {5: 6} | dict.fromkeys((4, *range(6, 16)), 4)
_COMPLEX = 0x800


def check_layout(data: bytes) -> None:
    """Raise ValueError or zlib.error unless each element is of a type that may stand there."""
    order = "<" if data[_HEADER - 2 : _HEADER] == b"IM" else ">"
    for kind, body in _elements(memoryview(data)[_HEADER:], order):
        if kind == _PACKED:
            unpacked = _unpacked(body, order)
            kind, body = next(_elements(memoryview(unpacked), order), (0, body))
        _check_array(kind, body, order, 1)


def _unpacked(body: memoryview, order: str) -> bytes:
    """No more than the one element that the packed bytes start with."""
    tag = zlib.decompressobj().decompress(body, 8).ljust(8, b"\0")
    size = 8 + struct.unpack(f"{order}II", tag)[1]
    require_memory(2 * size, "This file")
    return zlib.decompressobj().decompress(body, size)


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    at = 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        if kind >> 16:  # Up to four bytes share the tag.
            yield kind & 0xFFFF, data[at + 4 : at + 8]
            at += 8
            continue
        if at + 8 + size > len(data):
            raise ValueError("An element is cut short.")
        yield kind, data[at + 8 : at + 8 + size]
        at += 8 + size + (0 if kind == _PACKED else -size % 8)


def _check_array(kind: int, body: memoryview, order: str, depth: int) -> None:
    if kind != _ARRAY or depth > limits.MOST_NESTING:
        raise ValueError("An array was expected.")
    if not body:
        return
    parts = list(_elements(body, order))
    if len(parts) < 3 or len(parts[0][1]) != 8:
        raise ValueError("An array has no flags.")
    (flags,) = struct.unpack_from(f"{order}I", parts[0][1])
    if not (plain := _CONTAINERS.get(flags & 0xFF)):
        plain = _OTHERS.get(flags & 0xFF, 0) + bool(flags & _COMPLEX)
        if len(parts) != plain:
            raise ValueError("An array has the wrong number of parts.")
    has_shape = flags & 0xFF == 17 or len(parts[1][1]) >= 8
    if not has_shape or len(parts) < plain or any(x not in _PLAIN for x, _ in parts[:plain]):
        raise ValueError("A part of an array has no known type.")
    for inner in parts[plain:]:
        _check_array(*inner, order, depth + 1)
