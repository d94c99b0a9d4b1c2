"""`eigensurf rank`: the pages of a web, best first."""

from argparse import ArgumentParser, Namespace

from ..progress import part
from ..rank.order import standings
from .options import add_rank_options, rank_from, rules_from
from .output import print_pages, progress_bar, ranking_facts, report_ranking
from .source import add_source_options, open_source


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser)
    add_rank_options(parser)


def run(args: Namespace) -> int:
    rules_from(args)
    with progress_bar() as progress:
        web = open_source(args, part(progress, 0, 0.5))
        ranking = rank_from(web, args, part(progress, 0.5, 1))
        best = standings(web, ranking.scores, args.top)
    facts = ranking_facts(ranking)
    scores = {"score": ranking.scores[best.order]}
    print_pages(web, best.order, best.ranks, scores, as_json=args.json, facts=facts)
    return report_ranking(ranking)
