"""`eigensurf rank` from a file in a fresh process, from a dozen pages to 100 million links."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from .frame import Bench
from .window import ROOT, written


def ranked(path: Path) -> tuple[float, int, dict]:
    """The command's time, its peak memory and its output."""
    command = [sys.executable, ROOT / "main.py", "rank", path, "--top", "3", "--json"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        return time.perf_counter() - start, peak, json.load(process.stdout)


def run(bench: Bench) -> None:
    def measure(path: Path) -> None:
        seconds, peak, result = ranked(path)
        work = f"{result['page_count']:,} pages, {result['links']:,} links"
        bench.check(work, result["converged"] and result["error"] <= 1e-10)
        bench.compare(work, seconds, note=f"peak {peak / 1e6:,.0f} MB")

    measure(ROOT / "data" / "cars" / "links.csv")
    with tempfile.TemporaryDirectory() as folder:
        for pages in (100_000,) if bench.quick else (100_000, 1_000_000, 10_000_000):
            path = written(pages, Path(folder))
            if pages <= 1_000_000:
                ranked(path)  # Compiling is not timed.
            measure(path)
