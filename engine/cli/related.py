"""`eigensurf related`: the pages whose text is most like one page's."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from ..progress import part
from ..text.similarity import Measure, related
from ..wording import count
from .options import add_list_options
from .output import note, print_pages, progress_bar
from .source import add_source_options, open_source
from .text_options import add_text_options, terms_from, weighting_from


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser)
    parser.add_argument("page", metavar="PAGE", help="its id or its title")
    parser.add_argument(
        "--measure", choices=get_args(Measure), default="cosine", help="(default: cosine)"
    )
    add_text_options(parser, "tf-idf")
    add_list_options(parser)


def run(args: Namespace) -> int:
    terms, weighting = terms_from(args), weighting_from(args)
    with progress_bar() as progress:
        web = open_source(args, part(progress, 0, 0.5))
        found = related(
            web,
            args.page,
            measure=args.measure,
            top=args.top,
            terms=terms,
            weighting=weighting,
            progress=part(progress, 0.5, 1),
        )
    facts = {
        "page": web.pages["id"][found.origin],
        "measure": args.measure,
        "weights": args.weights,
        "hits": found.total,
        "page_count": web.size,
        "links": web.link_count,
    }
    columns = {"score": found.scores, "shared_terms": found.shared_names()}
    print_pages(web, found.rows, found.ranks, columns, as_json=args.json, facts=facts)
    pages, title = count(found.total, "page"), web.label(found.origin)
    note(f"{pages} with a term in common with “{title}” · {args.measure} on {args.weights} weights")
    return 0
