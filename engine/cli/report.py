"""`eigensurf report`: the worked solution as a PDF, LaTeX source or a script."""

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..lesson.answers import read_vector
from ..lesson.problem import Power, Problem, Style
from ..lesson.report import report_kind, write_report
from ..progress import part
from ..text.query_files import read_queries
from ..text.searching import complete_match
from .options import add_rank_options, rank_from, rules_from
from .output import note, progress_bar, report_ranking
from .overwriting import protect_inputs
from .source import add_source_options, open_source

_NORMS = {"1": 1, "2": 2, "max": math.inf}


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser, "SOURCE")
    add = parser.add_argument_group("the report").add_argument
    add("--out", required=True, metavar="FILE", help="its suffix picks .pdf, .tex, .py or .m")
    add("--query", action="append", default=[], metavar="Q", help="a query; may be repeated")
    add("--queries", metavar="FILE", help="further queries, one on each line")
    add("--entries", choices=("fractions", "decimals"), help="how matrices are shown")
    add("--sources", choices=("rows", "columns"), help="the side of shown matrices that links out")
    group = parser.add_argument_group("the power method's step")
    add = group.add_mutually_exclusive_group().add_argument
    add("--start", metavar="PAGE", help="start with all score on this page (default: uniform)")
    add("--start-vector", metavar="X", help="start from these numbers, in the order of the ids")
    add = group.add_argument
    add("--norm", choices=_NORMS, default="2", help="how a change is measured (default: 2)")
    add("--stop", type=float, default=1e-5, metavar="T", help="the change to stop at (1e-5)")
    add_rank_options(parser, listing=False)


def run(args: Namespace) -> int:
    start = args.start if args.start_vector is None else read_vector(args.start_vector)
    rules, power = rules_from(args), Power(start, _NORMS[args.norm], args.stop)
    report_kind(args.out)
    protect_inputs(args, args.out)
    queries = [*args.query, *(read_queries(args.queries) if args.queries else ())]
    with progress_bar() as progress:
        web = open_source(args, part(progress, 0, 0.2))
        for query in queries:
            complete_match(web, query, args.saved_terms, part(progress, 0.2, 0.2))
        style = Style(args.entries and args.entries == "fractions", args.sources)
        problem = Problem(web, args.alpha, rules, queries, style, power, args.saved_terms)
        ranking = rank_from(web, args, part(progress, 0.2, 0.3))
        write_report(problem, Path(args.out), ranking=ranking, progress=part(progress, 0.3, 1))
    status = report_ranking(ranking)
    note(f"Wrote {args.out}.")
    return status
