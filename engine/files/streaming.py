"""Long link lists, a block at a time: memory holds the links and the names, never the text."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..errors import FileError
from ..kernels import THREADS, in_threads
from ..network import Network
from . import scanning
from .assemble import UNCLEAR, link_weights, natural_order
from .cells import SPREADSHEET_ERRORS, numbers, quoted, telling, unguarded
from .limits import MOST_BYTES, require_room
from .links import Plan, links_of, whole_ids
from .reading import Reading
from .table import all_lines, split_table

BLOCK = 2**21
_DECODED = 2**23
"""The bytes of names that are decoded at once, for which time the GIL is held."""
_SPARE = bytes(8)
_ERROR = re.compile("|".join(map(re.escape, SPREADSHEET_ERRORS)).encode())


@dataclass
class _Part:
    """One block's links. Their ends are page numbers, numbers of names, or rows of `ids`."""

    ends: list[Ints]
    weights: Floats | None
    lines: int
    ids: pl.Series | None = None
    spans: list[Ints] | None = None
    """Where the names stand in the block. Until they are numbered, `ends` holds their hashes."""
    named: bool = False
    telling: pl.Series | None = None
    """Weights, as written, that show how this block marks decimals and thousands."""


def _views(block: bytes | Ints) -> tuple[Ints, Ints]:
    data = np.frombuffer(block, np.uint8)
    return data, np.ndarray((len(data) - 7,), "<i8", data, strides=(1,))


class _Names:
    """Numbers the distinct names as they come."""

    def __init__(self) -> None:
        self.table = np.zeros(2**16, np.int64)
        self.store = np.empty(2**16, np.uint8)
        self.offsets = np.zeros(2**16, np.int64)
        self.count = 0

    def number(self, block: bytes, spans: Ints, hashes: Ints) -> None:
        most, used = self.count + len(hashes) + 1, self.offsets[self.count]
        if 2 * most > len(self.table):
            old, self.table = self.table, np.zeros(1 << (2 * most).bit_length(), np.int64)
            scanning.rehash(old, self.table)
        self.offsets = _grown(self.offsets, self.count + 1, most)
        self.store = _grown(self.store, used, used + len(block) + 16)
        stored = (self.table, *_views(self.store), self.offsets)
        self.count = scanning.number_names(*_views(block), spans, hashes, *stored, self.count)

    def ids(self, file: Reading) -> pl.Series:
        # Only the distinct names are decoded: the rest of the file is digits and separators.
        starts = self.offsets[: self.count + 1]
        cuts = starts[np.searchsorted(starts, np.arange(0, starts[-1], _DECODED))]
        parts = (self.store[a : b - 1].tobytes() for a, b in pairwise(sorted({*cuts, starts[-1]})))
        ids = pl.concat([all_lines(file.content.decode_part(part)) for part in parts], rechunk=True)
        ids = ids.str.strip_chars().rename("id")
        if len(ids) != self.count:
            raise file.refusal("its names are not text in any one encoding.")
        if (ids == "").any():
            raise file.refusal("a cell holds only a non-breaking space, which names no page.")
        return unguarded(ids) if file.choices.header else whole_ids(unguarded(ids), ids.head(1))[0]


def _grown(array: Ints, used: int, needed: int) -> Ints:
    if needed <= len(array):
        return array
    larger = np.empty(2 * needed, array.dtype)
    larger[:used] = array[:used]
    return larger


def _blocks(file: Reading, skip: int) -> Iterator[tuple[bytes, float]]:
    """Whole lines, from line `skip + 1` on, each block with the spare bytes that kernels need."""
    rest, mark = b"", BOM_UTF8
    for block, share in file.content.blocks(BLOCK):
        block, mark = block.removeprefix(mark), b""
        while skip and (feed := block.find(b"\n")) >= 0:
            block, skip = block[feed + 1 :], skip - 1
        if skip:
            continue
        cut = block.rfind(b"\n") + 1
        if b'"' in block or b'"' in rest:
            cut = _outside_quotes(block, cut, rest.count(b'"'))
        if cut:
            yield b"".join((rest, memoryview(block)[:cut], _SPARE)), share
        rest = block[cut:] if cut else rest + block
        if len(rest) > MOST_BYTES / 64:
            raise file.refusal("a line of it is too long to be a link.")
    if rest:
        yield rest + b"\n" + _SPARE, 1


def _outside_quotes(block: bytes, cut: int, quotes: int) -> int:
    """A line's end at or shortly before `cut` that is not inside a quoted cell."""
    quotes += int((np.frombuffer(block, np.uint8, cut) == scanning.QUOTE).sum())
    end = cut
    for _ in range(50):
        if quotes % 2 == 0 or not end:
            return end or cut
        start = block.rfind(b"\n", 0, end - 1) + 1
        quotes, end = quotes - block.count(b'"', start, end), start
    return cut


def _scan(
    block: bytes, separator: int, slots: Ints, number_limit: int, header: bytes
) -> _Part | None:
    """The links of a block of plain rows, or None."""
    data, words = _views(block)
    most = len(block) // 4
    if sorted(slots) == [0, 1]:
        pairs = np.empty((2, most), np.int32)
        rows = scanning.read_pairs(data, separator, number_limit, pairs[slots[0]], pairs[slots[1]])
        if rows > 0:
            return _Part(list(pairs[:, :rows].copy()), None, rows)
    spans, ends = np.empty((3, 2 * most), np.int32), np.empty((3, most), np.int32)
    found = scanning.find_cells(data, words, separator, slots, number_limit, spans, ends)
    rows, lines, numbered = found
    if rows <= 0:
        return None
    part = _Part([ends[0, :rows].copy(), ends[1, :rows].copy()], None, lines)
    if 2 in slots:
        cells = np.empty(len(block), np.uint8)
        text = cells[: scanning.gather_cells(data, spans[2, : 2 * rows], cells)].tobytes()
        texts = pl.Series([text.decode("latin-1")]).str.split("\n").explode().head(rows)
        part.weights = texts.cast(pl.Float64, strict=False).to_numpy()
        if not (np.isfinite(part.weights) & (part.weights >= 0)).all():
            return None
        part.telling = telling(texts) if b"." in text else texts.head(1)
    if not numbered:
        # Files that were joined end to end repeat their header.
        if (header and header in block) or (b"#" in block and _ERROR.search(block)):
            return None
        part.named, part.spans = True, [spans[slot, : 2 * rows] for slot in (0, 1)]
        for cells, hashes in zip(part.spans, part.ends, strict=True):
            scanning.hash_cells(words, cells, hashes)
    return part


def _read_generally(file: Reading, plan: Plan, block: bytes, line: int) -> _Part:
    """A block with comments, odd quotes or faults goes the way of a short file."""
    path, block = file.content.path, block[:-8]
    try:
        table = split_table(file.content.decode_part(block), path, file.sample.separator)
    except FileError as error:
        raise FileError(path, error.cause, error.line and error.line + line) from None
    web = links_of(file, plan, replace(table, lines=table.lines + line))
    ends = [web.sources.copy(), web.targets.copy()]
    cells = None if plan.weight is None else telling(table.column(plan.weight))
    return _Part(ends, web.weights, block.count(b"\n"), web.pages["id"], telling=cells)


def _require_one_notation(file: Reading, parts: list[_Part]) -> None:
    """What `1.200` means depends on the other weights, and each block has seen only its own."""
    by_block = [part.telling for part in parts if part.telling is not None]
    if by_block and (weights := link_weights(file, cells := pl.concat(by_block))) is not None:
        for row in np.flatnonzero(weights != pl.concat(map(numbers, by_block)).to_numpy())[:1]:
            raise file.refusal(f"the weight {quoted(cells[int(row)])} {UNCLEAR}")


def stream_links(file: Reading, plan: Plan) -> Network:
    """Threads scan the next blocks while this one numbers the names of the last."""
    sample, label = file.sample, f"Reading {file.content.path.name}"
    line = sample.line(plan.top.start) - 1
    slots = np.full(plan.width, -1)
    for slot, column in enumerate((plan.source, plan.target, plan.weight)):
        if column is not None:
            slots[column] = slot
    # Numbers index a table of pages, so only those below a bound may stay numbers.
    number_limit = min(max(2**24, file.content.stored_size // 4), 2**31 - 1)
    header = b""
    if plan.top.start > len(plan.top.titles):
        top = file.content.start.removeprefix(BOM_UTF8).splitlines()
        header = top[sample.line(plan.top.start - 1) - 1].strip()
    mark = ord(sample.separator or " ")
    scan = partial(_scan, separator=mark, slots=slots, number_limit=number_limit, header=header)
    names, parts, links = _Names(), list[_Part](), 0

    def absorb(scanned: list[tuple[tuple[bytes, float], _Part | None]]) -> None:
        nonlocal line, links
        for (block, share), part in scanned:
            file.progress(0.9 * share, label)
            part = part or _read_generally(file, plan, block, line)
            for spans, hashes in zip(part.spans or (), part.ends, strict=False):
                names.number(block, spans, hashes)
            part.spans, line, links = None, line + part.lines, links + len(part.ends[0])
            parts.append(part)
            if len(parts) == 1 or (file.content.packer and len(parts) % 64 == 0):
                require_room(0, links / max(share, 1e-6) if len(parts) == 1 else links)

    blocks, scanned = _blocks(file, line), []
    while batch := list(islice(blocks, THREADS)):
        jobs: list[Callable[[], _Part | None]] = [partial(absorb, scanned)]
        jobs += [
            partial(scan, block) for block, _ in batch if plan.kind is None and not plan.floated
        ]
        results = in_threads(lambda job: job(), jobs)[1:] or [None] * len(batch)
        scanned = list(zip(batch, results, strict=True))
    absorb(scanned)
    _require_one_notation(file, parts)
    return _joined(file, parts, names, links)


def _joined(file: Reading, parts: list[_Part], names: _Names, links: int) -> Network:
    """Give every part's ends their rows in one table of pages."""

    def step(share: float) -> None:
        file.progress(0.9 + 0.1 * share, "Numbering the pages")

    numbered = [end for part in parts if part.ids is None and not part.named for end in part.ends]
    seen = np.zeros(max((end.max() for end in numbered), default=0) + 1, np.int32)
    for k, end in enumerate(numbered):
        scanning.mark(end, seen)
        step(0.3 * k / len(numbered))
    used = np.flatnonzero(seen)
    groups = [pl.Series("id", used).cast(pl.String)]
    groups.append(names.ids(file) if names.count else groups[0].clear())
    groups += [part.ids for part in parts if part.ids is not None]
    ids = pl.concat(groups)
    require_room(len(ids) if len(groups) == 2 else 0, 0)
    step(0.4)
    rows = np.arange(len(ids), dtype=np.int32)
    if len(ids) > len(used):
        order = natural_order(ids)
        ids = ids.gather(order)
        step(0.5)
        firsts = ids.ne_missing(ids.shift())
        rows[order], ids = firsts.cum_sum().to_numpy() - 1, ids.filter(firsts)
    by_number, by_name, *by_part = np.split(rows, np.cumsum([len(x) for x in groups[:-1]]))
    seen[used] = by_number

    sources, targets = np.empty(links, np.int32), np.empty(links, np.int32)
    weights = np.ones(links) if any(part.weights is not None for part in parts) else None
    del numbered
    while parts:  # From the end, freeing each part as it is copied.
        part = parts.pop()
        lookup = by_part.pop() if part.ids is not None else by_name if part.named else seen
        span = slice(links - len(part.ends[0]), links)
        for end, out in zip(part.ends, (sources, targets), strict=True):
            scanning.look_up(end, lookup, out[span])
        if weights is not None and part.weights is not None:
            weights[span] = part.weights
        links = span.start
        step(1 - 0.4 * links / max(len(sources), 1))
    return Network(ids.to_frame("id"), sources, targets, weights)
