"""`eigensurf search`: the pages that match a query, best first."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from ..progress import part
from ..text.searching import Order, check_blend, complete_match, order_hits
from ..wording import count
from .options import add_rank_options, rank_from, rules_from
from .output import note, print_pages, progress_bar, ranking_facts, report_ranking
from .source import add_source_options, open_source
from .text_options import add_text_options, terms_from, weighting_from

_ORDERS = {"rank": "PageRank", "relevance": "relevance", "blend": "a blend"}


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser)
    about = "terms with AND, OR, NOT, brackets, quotes"
    parser.add_argument("query", nargs="+", metavar="QUERY", help=about)
    add = parser.add_argument_group("order of the hits").add_argument
    add("--order", choices=get_args(Order), default="rank", help="(default: rank, by PageRank)")
    add(
        "--blend",
        type=float,
        default=0.5,
        metavar="B",
        help="PageRank's share in --order blend, from 0 to 1 (default: 0.5)",
    )
    add_text_options(parser, "bm25")
    add_rank_options(parser)


def run(args: Namespace) -> int:
    rules_from(args)
    check_blend(args.blend)
    terms, weighting = terms_from(args), weighting_from(args)
    with progress_bar() as progress:
        web = open_source(args, part(progress, 0, 0.4))
        found = complete_match(web, " ".join(args.query), terms, part(progress, 0.4, 0.7))
        ranking = rank_from(web, args, part(progress, 0.7, 0.9))
        hits = order_hits(
            web,
            found,
            args.order,
            ranking,
            blend=args.blend,
            terms=terms,
            weighting=weighting,
            top=args.top,
            progress=part(progress, 0.9, 1),
        )
    columns = {"score": hits.scores}
    if hits.relevance and args.order == "blend":
        columns["relevance"] = hits.relevance.scores[hits.rows]
    if args.order != "rank":
        columns["pagerank"] = ranking.scores[hits.rows]
    facts = {
        **ranking_facts(ranking),
        "query": found.query,
        "understood": hits.understood,
        "order": args.order,
        "hits": found.count,
        "suggestions": list(found.suggestions),
        "notes": [*hits.notes, *ranking.notes],
    }
    print_pages(web, hits.rows, hits.ranks, columns, as_json=args.json, facts=facts)
    size = count(web.size, "page")
    note(f"{hits.understood}: {found.count:,} of {size}, ordered by {_ORDERS[args.order]}")
    for line in hits.notes:
        note(line)
    if found.suggestions:
        note(f"Did you mean {' or '.join(f'“{query}”' for query in found.suggestions)}?")
    return report_ranking(ranking)
