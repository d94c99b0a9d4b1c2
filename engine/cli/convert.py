"""`eigensurf convert`: write a web in another format."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import FileError
from ..files.writers import WEB_WRITERS, write_table, write_web, writer_for
from .output import progress_bar
from .overwriting import protect_inputs
from .source import add_source_options, open_source


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser, "SOURCE")
    suffixes = ", ".join(WEB_WRITERS)
    parser.add_argument("--out", metavar="FILE", required=True, help=f"ending in {suffixes}")
    parser.add_argument("--pages-out", metavar="FILE", help="also write the page table, as CSV")


def run(args: Namespace) -> int:
    writer = writer_for(args.out)
    protect_inputs(args, args.out, args.pages_out)
    if args.pages_out and Path(args.pages_out).resolve() == Path(args.out).resolve():
        raise FileError(args.out, "this file is named twice, and would be overwritten.")
    with progress_bar() as progress:
        web = open_source(args, progress)
    with progress_bar() as progress:
        write_web(web, args.out, progress)
    print(f"Wrote {args.out} ({writer.label}).", file=sys.stderr)
    if args.pages_out:
        write_table(web.pages, args.pages_out)
    elif web.pages.width > 1 and writer.label not in ("GraphML", "GEXF"):
        print("That format holds no titles or page columns: add --pages-out.", file=sys.stderr)
    return 0
