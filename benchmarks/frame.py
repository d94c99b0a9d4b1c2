"""What all benchmarks share: timing, checking answers, optional peers, and the printed ratios.

A benchmark is a module of this folder with a function `run(bench: Bench)`.
"""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

REAL_DATA = Path(__file__).parent.parent.parent / "shared" / "data"


def timed[T](work: Callable[[], T], repeats: int = 7, budget: float = 3.0) -> tuple[float, T]:
    """The best time of `work()` in seconds, and its result. Stops repeating after `budget`."""
    best, deadline = math.inf, time.perf_counter() + budget
    while True:
        start = time.perf_counter()
        result = work()
        end = time.perf_counter()
        best, repeats = min(best, end - start), repeats - 1
        if repeats <= 0 or end > deadline:
            return best, result


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


@dataclass
class Bench:
    """One run. `quick` asks for small inputs."""

    quick: bool = False
    wrong: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    _absent: set[str] = field(default_factory=set)

    def peer(self, module: str) -> Any:
        """A peer's module, or None where it is not installed."""
        try:
            return import_module(module)
        except ImportError:
            self.skip(module)
            return None

    def real_data(self, name: str) -> Path | None:
        """A public data set that is not part of the project, or None where it is absent."""
        if (REAL_DATA / name).exists():
            return REAL_DATA / name
        self.skip(f"../shared/data/{name}")
        return None

    def skip(self, what: str) -> None:
        if what not in self._absent:
            self._absent.add(what)
            print(f"  skipped: {what} is absent", flush=True)

    def check(self, work: str, right: bool, detail: str = "") -> bool:
        """Record whether an answer is right. A wrong one fails the run."""
        if not right:
            self.wrong.append(work)
            print(f"  WRONG: {work} {detail}", flush=True)
        return right

    def compare(
        self,
        work: str,
        seconds: float,
        peers: Mapping[str, float] | None = None,
        target: float | None = None,
        note: str = "",
    ) -> None:
        """Print our time beside the fastest of the `peers`, and whether the ratio is on target."""
        line = f"  {work:<52}{duration(seconds):>9}"
        if peers:
            name = min(peers, key=lambda peer: peers[peer])
            ratio = peers[name] / seconds
            line += f"  {name:>12}{duration(peers[name]):>9}{ratio:>8.1f}×"
            if target is not None:
                line += f"  target {target:g}× {'met' if ratio >= target else 'MISSED'}"
                if ratio < target:
                    self.missed.append(work)
        print(f"{line}  {note}".rstrip(), flush=True)
