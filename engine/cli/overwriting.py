"""Keeping a command from writing over the files that it reads."""

from argparse import Namespace
from pathlib import Path

from ..errors import FileError


def protect_inputs(args: Namespace, *outputs: str | None) -> None:
    """Refuse an output that is one of the input files, under whatever name."""
    names = (args.source, args.keywords, getattr(args, "queries", None), *(args.pages or ()))
    inputs = [Path(name) for name in names if name and Path(name).exists()]
    for out in map(Path, filter(None, outputs)):
        if out.exists() and any(map(out.samefile, inputs)):
            raise FileError(out, "this is one of the input files. Give the output another name.")
