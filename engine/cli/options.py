"""The options that every command which ranks has in common."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import get_args

from ..network import Network, Repeats, SelfLinks
from ..progress import Progress
from ..rank import DEFAULT_ALPHA, PRESETS, SOLVERS, Ranking, Rules, pagerank
from ..rank.google import checked_alpha
from ..rank.rules import Dangling, make_rules
from ..rank.solver import MAX_ITERATIONS, TOLERANCE


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)


def add_list_options(parser: ArgumentParser) -> None:
    """--top and --json, for any command that lists pages."""
    add = parser.add_argument_group("output").add_argument
    add("--top", type=_at_least_one, metavar="N", help="list only the first N pages")
    add("--json", action="store_true", help="print JSON instead of a table")


def add_rank_options(parser: ArgumentParser, listing: bool = True) -> None:
    """The rules, α and the solver; with `listing`, --top and --json too."""
    add = parser.add_argument_group("rules of the ranking").add_argument
    add(
        "--alpha",
        type=float,
        metavar="A",
        help=f"the chance of following a link, from 0 to 1 (default: {DEFAULT_ALPHA})",
    )
    add("--preset", choices=PRESETS, help="the rules that a course uses (default: standard)")
    add(
        "--dangling",
        choices=get_args(Dangling),
        help="a page without links jumps as a teleport does (all, the default), "
        "links to every other page (others) or keeps its score (self)",
    )
    add(
        "--teleport-to",
        action="append",
        metavar="PAGE",
        help="teleport only to this page, by id or title; may be repeated",
    )
    add(
        "--smoothing",
        type=float,
        metavar="E",
        help="add E to every entry of the adjacency matrix, in place of α",
    )
    add("--repeats", choices=get_args(Repeats), help="repeated links (default: merge)")
    add("--self-links", choices=get_args(SelfLinks), help="links to the same page (default: keep)")

    add = parser.add_argument_group("solver").add_argument
    add("--solver", choices=SOLVERS, default="auto", help="the method (default: auto)")
    add(
        "--tolerance",
        type=float,
        default=TOLERANCE,
        metavar="T",
        help=f"the bound on the L1 error (default: {TOLERANCE:g})",
    )
    add(
        "--max-iterations",
        type=_at_least_one,
        default=MAX_ITERATIONS,
        metavar="N",
        help=f"the cap on iterations (default: {MAX_ITERATIONS})",
    )
    add("--seed", type=int, default=0, metavar="N", help="the random surfer's seed (default: 0)")
    if listing:
        add_list_options(parser)


def rules_from(args: Namespace) -> Rules:
    """The rules that the options name. Call it before reading files, to refuse a clash early."""
    names = ("dangling", "teleport_to", "smoothing", "repeats", "self_links")
    rules = make_rules(preset=args.preset, **{name: getattr(args, name) for name in names})
    checked_alpha(args.alpha, rules)
    return rules


def rank_from(web: Network, args: Namespace, progress: Progress) -> Ranking:
    return pagerank(
        web,
        args.alpha,
        solver=args.solver,
        rules=rules_from(args),
        tolerance=args.tolerance,
        max_iterations=args.max_iterations,
        seed=args.seed,
        progress=progress,
    )
