"""The table of commands, and what all of them share: parsing, refusals, exit status."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import EigensurfError
lazy from .saved import adopt_project

COMMANDS = {
    "rank": "rank the pages of a web",
    "search": "list the pages that match a query",
    "related": "list the pages whose text is most like one page's",
    "structure": "measure a web and name its likely origin",
    "generate": "grow a web from a model",
    "convert": "write a web in another format",
    "report": "write the worked solution as PDF, LaTeX or a script",
    "check": "check an answer, and name the slip behind a wrong one",
    "assignments": "make a different web, handout and answer key for each group",
}


def run_command(argv: Sequence[str]) -> int:
    """Run the command named by `argv[0]`."""
    name = argv[0]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    command = import_module(f".{name}", __package__)
    parser = argparse.ArgumentParser(f"eigensurf {name}", description=COMMANDS[name].capitalize())
    command.configure(parser)
    parser.set_defaults(saved_terms=None)
    args = parser.parse_args(argv[1:])
    try:
        if getattr(args, "source", "").lower().endswith(".eigensurf"):
            adopt_project(args)
        status = command.run(args)
        sys.stdout.flush()
    except EigensurfError as refusal:
        print(f"eigensurf: {refusal}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader (`| head`) has all it wants. Keep Python from flushing to it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
