"""Ever smaller copies of a web, in which each node stands for a group of nodes of the last."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..kernels import kernel
from ..network import Network

type Tick = Callable[[], None]
"""Reports progress, and may cancel."""

_ENTRIES_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Level:
    """An undirected graph in CSR form. `areas` is the room that each node needs."""

    starts: Ints
    neighbours: Ints
    weights: Floats
    areas: Floats
    volumes: Floats
    """The weight of all links of a node's pages, those among them included."""

    @property
    def size(self) -> int:
        return len(self.areas)


def runs(starts: Ints, tick: Tick) -> Iterator[tuple[int, int]]:
    """Ranges of CSR rows, each short enough to keep progress and Cancel alive."""
    cuts = starts.searchsorted(np.arange(0, starts[-1], _ENTRIES_AT_ONCE))
    for low, high in pairwise(np.unique([0, *cuts, len(starts) - 1]).tolist()):
        tick()
        yield low, high


def finest_level(web: Network, rows: Ints, areas: Floats, tick: Tick) -> Level:
    """The pages `rows`, which must be whole components, with each link stored at both ends."""
    place = np.full(web.size, -1, np.int32)
    place[rows] = np.arange(len(rows))
    ends = np.zeros(len(rows) + 1, np.int64)
    neighbours = np.empty(0, np.int32)
    for filling in (False, True):
        if filling:
            np.cumsum(ends, out=ends)
            neighbours = np.empty(ends[-1], np.int32)
        for start in range(0, len(web.sources), _ENTRIES_AT_ONCE // 2):
            tick()
            some = slice(start, start + _ENTRIES_AT_ONCE // 2)
            _enter_links(web.sources[some], web.targets[some], place, ends, neighbours, filling)
    weights, degrees = np.ones(len(neighbours), np.float32), np.diff(ends).astype(float)
    return Level(ends, neighbours, weights, areas, degrees)


@kernel
def _enter_links(
    sources: Ints, targets: Ints, place: Ints, ends: Ints, neighbours: Ints, filling: bool
) -> None:
    """One pass of a counting sort. Filling backwards turns each row's end into its start."""
    for k in range(len(sources)):
        i, j = place[sources[k]], place[targets[k]]
        if i < 0 or i == j:
            continue
        ends[i] += -1 if filling else 1
        ends[j] += -1 if filling else 1
        if filling:
            neighbours[ends[i]] = j
            neighbours[ends[j]] = i


def coarser(level: Level, tick: Tick) -> tuple[Level, Ints]:
    """The next level, and the node in it of each node of this one."""
    # Where links are many, levels are dear, so there are fewer of them.
    growth = 40 if len(level.neighbours) > 500_000 else 8
    most = float(min(growth * level.areas.mean(), level.areas.sum() / 12))
    group = np.arange(level.size, dtype=np.int32)
    wanted = group.copy()
    areas, volumes = level.areas.copy(), level.volumes.copy()
    graph = (level.starts, level.neighbours, level.weights)
    ties, met = np.zeros(level.size, np.float32), np.empty(level.size, np.int32)
    total = float(level.volumes.sum())
    for _ in range(2 if len(level.neighbours) > 5_000_000 else 3):
        for low, high in runs(level.starts, tick):
            own = (level.areas, level.volumes, total, most)
            _regroup(*graph, *own, group, wanted, areas, volumes, ties, met, low, high)
    _gather_strays(level.areas, most, group, wanted, areas)

    used = np.zeros(level.size, bool)
    used[group] = True
    group = (np.cumsum(used, dtype=np.int32) - 1)[group]
    count = int(used.sum())
    tick()
    members = np.argsort(group, kind="stable")
    firsts = np.concatenate([[0], np.cumsum(np.bincount(group))])
    entries = np.concatenate([[0], np.cumsum(np.bincount(group, np.diff(level.starts)))])
    starts = np.zeros(count + 1, np.int64)
    neighbours, weights = np.empty_like(level.neighbours), np.empty_like(level.weights)
    for low, high in runs(entries, tick):
        _contract(*graph, group, members, firsts, starts, neighbours, weights, ties, low, high)
    areas, volumes = (np.bincount(group, x).astype(float) for x in (level.areas, level.volumes))
    return Level(starts, neighbours[: starts[-1]], weights[: starts[-1]], areas, volumes), group


@kernel
def _regroup(
    starts: Ints,
    neighbours: Ints,
    weights: Floats,
    own_areas: Floats,
    own_volumes: Floats,
    total_volume: float,
    most_area: float,
    group: Ints,
    wanted: Ints,
    areas: Floats,
    volumes: Floats,
    ties: Floats,
    met: Ints,
    low: int,
    high: int,
) -> None:
    """Move each node to the group with room that raises modularity most (as Louvain does)."""
    for i in range(low, high):
        count = 0
        for k in range(starts[i], starts[i + 1]):
            other = group[neighbours[k]]
            if ties[other] == 0:
                met[count] = other
                count += 1
            ties[other] += weights[k]
        best = group[i]
        areas[best] -= own_areas[i]
        volumes[best] -= own_volumes[i]
        expected = own_volumes[i] / total_volume
        best_gain, wanted_gain = ties[best] - expected * volumes[best], -np.inf
        for k in range(count):
            other = met[k]
            gain = ties[other] - expected * volumes[other]
            ties[other] = 0
            if gain > wanted_gain:
                wanted[i], wanted_gain = other, gain
            if gain > best_gain and areas[other] + own_areas[i] <= most_area:
                best, best_gain = other, gain
        group[i] = best
        areas[best] += own_areas[i]
        volumes[best] += own_volumes[i]


@kernel
def _gather_strays(
    own_areas: Floats, most_area: float, group: Ints, wanted: Ints, areas: Floats
) -> None:
    """Group the lone nodes that wanted the same full group, such as the leaves of a hub."""
    waiting = np.full(len(group), -1, np.int32)
    for i in range(len(group)):
        if areas[group[i]] > 1.001 * own_areas[i]:
            continue
        other = waiting[wanted[i]]
        if other >= 0 and areas[other] + own_areas[i] <= most_area:
            group[i] = other
            areas[other] += own_areas[i]
        else:
            waiting[wanted[i]] = group[i]


@kernel
def _contract(
    starts: Ints,
    neighbours: Ints,
    weights: Floats,
    group: Ints,
    members: Ints,
    firsts: Ints,
    new_starts: Ints,
    new_neighbours: Ints,
    new_weights: Floats,
    ties: Floats,
    low: int,
    high: int,
) -> None:
    """Rows `low` to `high` of the graph of groups."""
    for node in range(low, high):
        end = new_starts[node]
        for member in range(firsts[node], firsts[node + 1]):
            i = members[member]
            for k in range(starts[i], starts[i + 1]):
                other = group[neighbours[k]]
                if other == node:
                    continue
                if ties[other] == 0:
                    new_neighbours[end] = other
                    end += 1
                ties[other] += weights[k]
        for k in range(new_starts[node], end):
            new_weights[k] = ties[new_neighbours[k]]
            ties[new_neighbours[k]] = 0
        new_starts[node + 1] = end
