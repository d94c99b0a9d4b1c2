"""The `eigensurf` program: a command, or the window. Imports Qt only for the window."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from threading import Thread

lazy import chardet

from ..engine import __version__
from ..engine.cli.main import COMMANDS, run_command
from .heap import share_one_heap
lazy from .app import run_window


def main(argv: Sequence[str] | None = None) -> int:
    # Idle BLAS threads spin, on the cores that the solver, the layout and the window need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if getattr(sys, "frozen", False):
        # A bundle starts the process that compiles the kernels by running itself.
        import_module("multiprocessing").freeze_support()
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] in COMMANDS:
        return run_command(argv)
    commands = "".join(f"\n  {name:<13}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "eigensurf",
        description="Explore a hyperlink network in a window, or run a command.",
        epilog=f"commands (see eigensurf COMMAND --help):{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="a web, a folder or a project")
    parser.add_argument("--pages", metavar="FILE", help="page ids with titles and other columns")
    parser.add_argument("--keywords", metavar="FILE", help="the keywords of each page")
    parser.add_argument("--version", action="version", version=f"Eigensurf {__version__}")
    args = parser.parse_args(argv)

    gc.disable()  # Importing makes no garbage, and the window collects by its own clock.
    share_one_heap()
    _unpack_encodings()
    return run_window(args.files, args.pages, args.keywords)


def _unpack_encodings() -> None:
    """chardet unpacks its tables on first use, which another core can do while Qt is imported."""
    Thread(target=chardet.detect, args=(b"Eigensurf reads text.",), daemon=True).start()
