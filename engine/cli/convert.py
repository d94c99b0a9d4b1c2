"""`eigensurf convert`: write a web in another format."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import FileError
from ..files.writers import WEB_WRITERS, write_table, write_web, writer_for
from .output import progress_bar
from .source import add_source_options, open_source


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser, "SOURCE")
    suffixes = ", ".join(WEB_WRITERS)
    parser.add_argument("--out", metavar="FILE", required=True, help=f"ending in {suffixes}")
    parser.add_argument("--pages-out", metavar="FILE", help="also write the page table, as CSV")


def run(args: Namespace) -> int:
    writer = writer_for(args.out)
    taken = {Path(x).resolve() for x in (args.source, args.keywords, *(args.pages or ())) if x}
    for path in filter(None, (args.out, args.pages_out)):
        if Path(path).resolve() in taken:
            raise FileError(path, "this file is named twice, and would be overwritten.")
        taken.add(Path(path).resolve())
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
