"""The options that the commands on text have in common."""

import math
from argparse import ArgumentParser, Namespace
from typing import get_args

from ..text.options import Scheme, TermOptions, Weighting, read_stop_words


def add_text_options(parser: ArgumentParser, weights: Scheme) -> None:
    add = parser.add_argument_group("terms and weights").add_argument
    add("--weights", choices=get_args(Scheme), default=weights, help=f"(default: {weights})")
    add("--log-base", type=float, default=math.e, metavar="B", help="of the idf (default: e)")
    add("--stem", action="store_true", help="take dog and dogs for one term")
    add(
        "--min-length",
        type=int,
        metavar="N",
        help="drop shorter words (default: 3 for running text, else 1)",
    )
    add(
        "--stop-words",
        metavar="FILE",
        help="drop the words of this file in place of the built-in list; `none` drops no word",
    )


def terms_from(args: Namespace) -> TermOptions:
    saved = args.saved_terms or TermOptions()
    if args.stop_words is None:
        stop_words = saved.stop_words
    else:
        stop_words = frozenset() if args.stop_words == "none" else read_stop_words(args.stop_words)
    return TermOptions(
        saved.min_length if args.min_length is None else args.min_length,
        stop_words,
        args.stem or saved.stem,
    )


def weighting_from(args: Namespace) -> Weighting:
    return Weighting(args.weights, args.log_base)
