"""Filling numba's disk cache from a process of its own, so that no large web waits for it.

A thread would not do: the compiler holds the GIL, cannot be stopped, and keeps its memory.
"""

import json
import multiprocessing
import os
import sys
import tempfile
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Thread

lazy import psutil

from .kernels import Kernel
lazy from . import picture, rank
lazy from .files import load
lazy from .files.links import STREAMED


def start_compiler(record: Path) -> BaseProcess | None:
    """Compile in the background, unless `record` shows it done. The process ends with this one."""
    if is_compiled(record):
        return None
    spawn = multiprocessing.get_context("spawn")
    process = spawn.Process(target=_compile_aside, args=(record,), name="compiler", daemon=True)
    process.start()
    return process


def is_compiled(record: Path) -> bool:
    """Whether `record` is of this installation, and none of the files that it lists has changed."""
    try:
        files = json.loads(record.read_bytes())
        return __file__ in files and files == _dates(list(files))
    except OSError, ValueError:
        return False


def write_record(record: Path) -> None:
    """List the sources of the kernels that this process has used, and their cached code."""
    files = [__file__, sys.executable]
    if not getattr(sys, "frozen", False):  # A bundle holds numba inside its executable.
        files.append(str(sys.modules["numba"].__file__))
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith(f"{__package__}.") else ():
            if isinstance(value, Kernel) and value.compiled.signatures:
                source, cache = Path(value.py_func.__code__.co_filename), value.compiled.stats
                code = Path(cache.cache_path).glob(f"{source.stem}.{value.py_func.__name__}-*.nbc")
                files += [str(source), *map(str, code)]
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(_dates(files)))


def compile_kernels() -> None:
    """Do each thing that a large web needs, with what the smallest of them need first."""
    picture.warm_up()
    rank.warm_up()
    _read_long_files()
    rank.warm_up(weighted=True)


def _read_long_files() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for line in ("{},{}\n", "page{},page{},0.5\n"):
            block = "".join(line.format(k, k + 1) for k in range(100_000, 200_000))
            path = Path(folder, "links.csv")
            path.write_text(block * (STREAMED // len(block) + 1))
            load(path)


def _dates(files: list[str]) -> dict[str, int]:
    return {file: Path(file).stat().st_mtime_ns for file in files}


def _compile_aside(record: Path) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    Thread(target=end_with_parent, daemon=True).start()
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    # Where nothing can be written, each kernel is compiled when it is first needed.
    with suppress(OSError, KeyboardInterrupt):
        compile_kernels()
        write_record(record)
