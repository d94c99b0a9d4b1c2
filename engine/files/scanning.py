"""The hot loops that read a long link list: finding cells in bytes, and numbering names.

A block ends with a line feed and eight spare bytes. `words[i]` is the eight bytes from `data[i]`.
"""

import numpy as np

from ..arrays import Ints
from ..kernels import kernel

_ONES = 0x0101010101010101
_HIGH_BITS = -0x7F7F7F7F7F7F7F80  # 0x8080…80 as a signed number.
_AHEAD = 256
_MIXER = 0x2545F4914F6CDD1D
TAB, FEED, RETURN, SPACE, QUOTE, HASH, PERCENT, SLASH, ZERO = b'\t\n\r "#%/0'


@kernel
def read_pairs(data: Ints, separator: int, limit: int, first: Ints, second: Ints) -> int:
    """Read a block whose every line is two page numbers below `limit`. Returns its rows, or −1."""
    i, row, one = np.uint64(0), 0, np.uint64(1)  # Unsigned indices need no test for negatives.
    while i < len(data) - 8:
        for column in range(2):
            start, value = i, 0
            while ZERO <= data[i] <= ZERO + 9:
                value = 10 * value + (data[i] - ZERO)
                i += one
            digits = i - start
            if digits == 0 or digits > 10 or value >= limit or (data[start] == ZERO and digits > 1):
                return -1
            if column == 0:
                if data[i] != separator:
                    return -1
                first[row] = value
                i += one + np.uint64(data[i + one] == SPACE)
            else:
                i += np.uint64(data[i] == RETURN)
                if data[i] != FEED:
                    return -1
                second[row] = value
                i += one
        row += 1
    return row


@kernel
def find_cells(
    data: Ints,
    words: Ints,
    separator: int,
    slots: Ints,
    number_limit: int,
    spans: Ints,
    numbers: Ints,
) -> tuple[int, int, bool]:
    """Find the cells of each row. Returns the rows, the lines, and whether all ends are numbers.

    Column c goes to slot `slots[c]` (0 source, 1 target, 2 weight, −1 none). `spans[slot, 2r]` and
    `spans[slot, 2r + 1]` bound it in row r, and `numbers[slot, r]` is its value as a page number.
    Anything but plain rows gives −1 rows: such a block is left to the general reader.
    """
    size, i, row, lines, numbered = len(data) - 8, 0, 0, 0, True
    wanted, marks = (slots >= 0).sum(), separator * _ONES
    while i < size:
        column = found = 0
        while True:
            while data[i] == SPACE or (data[i] == TAB and separator != TAB):
                i += 1
            start, value, byte = i, 0, data[i]
            if byte == QUOTE:
                start = i = i + 1
                while data[i] != QUOTE:
                    if data[i] == FEED:
                        return -1, 0, False
                    i += 1
                end, value, i = i, -1, i + 1
            else:
                if column == 0 and byte in (HASH, PERCENT, SLASH):
                    is_path = byte == SLASH and data[i + 2] > SPACE
                    is_encoded = byte == PERCENT
                    for digit in (data[i + 1], data[i + 2]):
                        is_encoded &= 48 <= digit <= 57 or 65 <= digit <= 70
                    if not is_path and not is_encoded:
                        return -1, 0, False
                while ZERO <= data[i] <= ZERO + 9:
                    value = 10 * value + (data[i] - ZERO)
                    i += 1
                digits_end = i
                while True:
                    byte = data[i]
                    if byte in (separator, FEED, RETURN):
                        break
                    if byte == TAB and separator == SPACE:
                        break
                    i += 1
                    while (
                        True
                    ):  # Skip eight bytes at a time while none is a separator or a control.
                        word = words[i]
                        unlike = word ^ marks
                        low = ((word - 14 * _ONES) & ~word) | ((unlike - _ONES) & ~unlike)
                        if low & _HIGH_BITS:
                            break
                        i += 8
                end = i
                while end > digits_end and data[end - 1] == SPACE:
                    end -= 1
                padded = data[start] == ZERO and end - start > 1
                if end != digits_end or end - start > 10 or padded or value >= number_limit:
                    value = -1
            if end > start:
                if column >= len(slots) or row >= numbers.shape[1]:
                    return -1, 0, False
                slot = slots[column]
                if slot >= 0:
                    spans[slot, 2 * row], spans[slot, 2 * row + 1] = start, end
                    numbers[slot, row] = value
                    numbered &= value >= 0 or slot == 2
                    found += 1
            column += 1
            if data[i] == separator or (data[i] == TAB and separator == SPACE):
                i += 1
                continue
            if data[i] == RETURN:
                i += 1
            if data[i] != FEED:
                return -1, 0, False
            break
        if found == wanted:
            row += 1
        elif found or column > 1:
            return -1, 0, False
        i, lines = i + 1, lines + 1
    return row, lines, numbered


@kernel
def hash_cells(words: Ints, spans: Ints, hashes: Ints) -> None:
    """A 31-bit hash of each cell."""
    for k in range(len(hashes)):
        i, end = spans[2 * k], spans[2 * k + 1]
        mixed = np.int64(end - i)
        while i + 8 <= end:
            mixed = (mixed ^ words[i]) * _MIXER
            mixed ^= (mixed >> 32) & 0xFFFFFFFF
            i += 8
        mixed = (mixed ^ (words[i] & ((1 << (8 * (end - i))) - 1))) * _MIXER
        mixed = (mixed ^ ((mixed >> 32) & 0xFFFFFFFF)) * _MIXER
        hashes[k] = (mixed >> 33) & 0x7FFFFFFF


@kernel
def number_names(
    data: Ints,
    words: Ints,
    spans: Ints,
    hashes: Ints,
    table: Ints,
    store: Ints,
    store_words: Ints,
    offsets: Ints,
    count: int,
) -> int:
    """Replace each cell's hash by the number of its name. Returns the new count of names.

    Name k is `store[offsets[k]:offsets[k + 1]]`, line feed included. `table` is a hash table with
    linear probing whose entries are hash × 2³² + k + 1.
    """
    mask, fetched = len(table) - 1, 0
    ahead = np.zeros(_AHEAD, np.int64)
    for k in range(len(hashes)):
        if k % _AHEAD == 0:
            # Loads that do not wait for each other overlap, so fetch the next names' memory early.
            batch = min(_AHEAD, len(hashes) - k)
            for j in range(batch):
                ahead[j] = table[hashes[k + j] & mask] & 0xFFFFFFFF
            for j in range(batch):
                ahead[j] = offsets[ahead[j]]
            for j in range(batch):
                fetched += store[max(ahead[j] - 1, 0)] + store[max(ahead[j] - 40, 0)]
        start, length, key = spans[2 * k], spans[2 * k + 1] - spans[2 * k], np.int64(hashes[k])
        slot = key & mask
        while True:
            entry = table[slot]
            if entry == 0:
                at = offsets[count]
                for j in range(length):
                    store[at + j] = data[start + j]
                store[at + length] = FEED
                hashes[k], count = count, count + 1
                offsets[count], table[slot] = at + length + 1, (key << 32) | count
                break
            if entry >> 32 == key:
                name = (entry & 0xFFFFFFFF) - 1
                at, j = offsets[name], 0
                if offsets[name + 1] - at == length + 1:
                    while j + 8 <= length and store_words[at + j] == words[start + j]:
                        j += 8
                    rest = store_words[at + j] ^ words[start + j]
                    if j + 8 > length and rest & ((1 << (8 * (length - j))) - 1) == 0:
                        hashes[k] = name
                        break
            slot = (slot + 1) & mask
    store[-1] = fetched & 1  # A spare byte. Unused, the early loads would be optimised away.
    return count


@kernel
def rehash(old: Ints, table: Ints) -> None:
    mask = len(table) - 1
    for entry in old:
        if entry:
            slot = (entry >> 32) & mask
            while table[slot]:
                slot = (slot + 1) & mask
            table[slot] = entry


@kernel
def gather_cells(data: Ints, spans: Ints, out: Ints) -> int:
    """Copy the cells into `out`, one a line. Returns the bytes written."""
    at = 0
    for k in range(0, len(spans), 2):
        for i in range(spans[k], spans[k + 1]):
            out[at] = data[i]
            at += 1
        out[at] = FEED
        at += 1
    return at


@kernel
def mark(numbers: Ints, seen: Ints) -> None:
    for number in numbers:
        seen[number] = 1


@kernel
def look_up(numbers: Ints, rows: Ints, out: Ints) -> None:
    for k in range(len(numbers)):
        out[k] = rows[numbers[k]]
