"""`eigensurf check`: whether an answer is right and, if not, which slip reproduces it."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ..errors import EigensurfError
from ..files import read_text
from ..lesson.blocks import Paragraph
from ..lesson.checking import check
from ..lesson.notation import plain
from ..lesson.problem import Problem
from ..lesson.solution import rules_text
from ..progress import part
from ..text.searching import complete_match
from .options import add_rank_options, rules_from
from .output import note, progress_bar
from .source import add_source_options, open_source


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser, "SOURCE")
    parser.add_argument("answer", nargs="?", metavar="ANSWER", help="scores, or pages in order")
    add = parser.add_argument_group("the answer").add_argument
    add("--file", metavar="FILE", help="read the answer from a file; - is standard input")
    add("--query", metavar="Q", help="the answer lists the pages that match this query")
    add("--json", action="store_true", help="print JSON instead of sentences")
    add_rank_options(parser, listing=False)


def run(args: Namespace) -> int:
    """The exit status is 0 for a right answer and 1 for a wrong one."""
    rules = rules_from(args)
    if (args.answer is None) == (args.file is None):
        raise EigensurfError("Give the answer either in quotes or with --file.")
    text = args.answer
    if text is None:
        text = sys.stdin.read() if args.file == "-" else read_text(args.file)
    with progress_bar() as progress:
        web = open_source(args, part(progress, 0, 0.3))
        if args.query:
            complete_match(web, args.query, args.saved_terms, part(progress, 0.3, 0.3))
        problem = Problem(web, args.alpha, rules, terms=args.saved_terms)
        verdict = check(problem, text, part(progress, 0.3, 1), query=args.query)
    lines = [plain(block.text) for block in verdict.blocks if isinstance(block, Paragraph)]
    if args.json:
        slips = [list(map(asdict, slips)) for slips in verdict.explanations]
        facts = {"right": verdict.right, "explanations": slips, "message": " ".join(lines)}
        print(json.dumps(facts, ensure_ascii=False))
    else:
        print("\n".join(lines))
    note(rules_text(rules, problem.alpha))
    return 0 if verdict.right else 1
