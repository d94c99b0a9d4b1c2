"""The options that say which web a command reads, and how."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from ..files import FORMATS, SEPARATORS, Choices, open_web
from ..network import Network
from ..progress import Progress, quiet

_SEPARATORS = {name.removesuffix("s"): mark for mark, name in SEPARATORS.items()}


def add_source_options(parser: ArgumentParser, metavar: str = "LINKS") -> None:
    parser.add_argument("source", metavar=metavar, help="a network file, or a folder of pages")
    add = parser.add_argument_group("reading", "Left out, each is worked out.").add_argument
    add("--pages", metavar="FILE", action="append", help="ids, titles and further columns")
    add("--keywords", metavar="FILE", help="each page's keywords")
    add("--reverse", action="store_true", help="turn every link round")
    add("--undirected", action="store_true", help="make each link two, one each way")
    add("--format", dest="source_format", choices=FORMATS, metavar="NAME", help=", ".join(FORMATS))
    add("--separator", choices=_SEPARATORS, help="what parts the cells of a row")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    for role in ("source", "target", "weight"):
        add(f"--{role}-column", metavar="COLUMN", help=f"the links' {role}, by name or number")
    add("--no-weights", action="store_true", help="give every link the same weight")
    add("--direction", choices=("rows", "columns"), help="the side of a matrix that links out")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, or a MATLAB variable")
    add("--listed-only", action="store_true", help="leave out pages that --pages does not list")


def open_source(args: Namespace, progress: Progress = quiet) -> Network:
    """The web that the options name. How it was read goes to standard error."""
    choices = Choices(
        format=args.source_format,
        separator=_SEPARATORS.get(args.separator),
        header=args.header,
        source=args.source_column,
        target=args.target_column,
        weight=args.weight_column,
        unweighted=args.no_weights,
        direction=args.direction,
        reverse=args.reverse,
        undirected=args.undirected,
        sheet=args.sheet,
        listed_only=args.listed_only,
    )
    opened = open_web(args.source, args.pages, args.keywords, choices, progress)
    lines = [f"{opened.web.name}: {opened.summary}", *opened.notes]
    lines += [f"Assumed: {question}" for question in opened.questions]
    if opened.questions:
        lines.append(f"If that is wrong, choose with {_flags(opened.choices)}.")
    # On a terminal, a progress bar may be standing on the line.
    print("\r\033[K" * sys.stderr.isatty() + "\n".join(lines), file=sys.stderr)
    return opened.web


def _flags(choices: Choices) -> str:
    if choices.direction:
        return "--direction rows|columns or --format"
    if choices.format == "links":
        return "--header, --source-column, --target-column, --weight-column or --format"
    return "--format or --sheet" if choices.sheet else "--format"
