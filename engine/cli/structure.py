"""`eigensurf structure`: a web's signature, groups and likely origin."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import EigensurfError
from ..files import write_table
from ..network import Network
from ..progress import part
from ..structure import (
    MEASURES,
    MODELS,
    Groups,
    Origin,
    Signature,
    Stability,
    group_origins,
    groups,
    origin,
    page_measures,
    signature,
    stability,
)
from ..structure.columns import beside, structure_columns
from ..structure.groups import GROUPS, check_settings
from ..structure.measures import top_pages
from ..structure.origin import chance_text
from ..structure.signature import FIGURES, title_of
from ..wording import count
from .options import add_list_options
from .output import note, print_pages, progress_bar
from .source import add_source_options, open_source

_LISTED = ("degree", "clustering", "first edge score", "second edge score", "third edge score")
_TOP = 20


def _key(measure: str) -> str:
    return measure.replace(" ", "_").replace("-", "_")


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser)
    add = parser.add_argument_group("analysis").add_argument
    add("--groups", type=int, default=GROUPS, metavar="K", help=f"how many (default: {GROUPS})")
    add("--stability", action="store_true", help="also follow a random sample as it grows")
    add("--seed", type=int, default=0, metavar="N", help="that sample's seed (default: 0)")
    add(
        "--by",
        type=_key,
        choices=[_key(name) for name in MEASURES],
        default="degree",
        metavar="MEASURE",
        help="list pages by one of %(choices)s (default: degree)",
    )
    add("--out", metavar="FILE", help="write every page's measures and groups, as CSV or JSON")
    add_list_options(parser)


def run(args: Namespace) -> int:
    check_settings(args.groups)
    if args.seed < 0:
        raise EigensurfError(f"The seed must be 0 or more, not {args.seed}.")
    with progress_bar() as progress:
        web = open_source(args, part(progress, 0, 0.15))
        whole = part(progress, 0.15, 0.7 if args.stability else 1)
        found = signature(web, part(whole, 0, 0.25))
        verdict = origin(web, part(whole, 0.25, 0.4))
        grouped, origins, steps = None, [], None
        if found.figures.links:
            grouped = groups(web, args.groups, progress=part(whole, 0.4, 0.85))
            origins = group_origins(web, grouped.by_centre, part(whole, 0.85, 1))
        if args.stability:
            steps = stability(web, args.seed, progress=part(progress, 0.7, 1))
    if args.out:
        columns = [*structure_columns(web), *(grouped.columns() if grouped else [])]
        write_table(
            web.pages.drop("text", strict=False).with_columns(beside(web, columns)), args.out
        )
        note(f"Wrote {args.out}.")

    measures = {_key(column.name): column for column in page_measures(web)}
    rows, ranks = top_pages(web, measures[args.by], args.top or (None if args.json else _TOP))
    shown = measures if args.json else dict.fromkeys([args.by, *map(_key, _LISTED)])
    columns = {name: measures[name].to_numpy()[rows] for name in shown}
    facts = _facts(web, found, verdict, grouped, origins, steps)
    if not args.json:
        _print_report(web, found, verdict, grouped, origins, steps)
        print(f"\nPages by {args.by.replace('_', ' ')}")
    print_pages(web, rows, ranks, columns, as_json=args.json, facts=facts)
    return 0


def _facts(
    web: Network,
    found: Signature,
    verdict: Origin,
    grouped: Groups | None,
    origins: Sequence[Origin],
    steps: Stability | None,
) -> dict[str, Any]:
    facts = {"page_count": web.size, "links": web.link_count, **found.facts()}
    facts["origin"] = verdict.facts()
    facts["groups"] = grouped and grouped.facts(web) | {"origins": [o.facts() for o in origins]}
    return facts | ({"stability": steps.table().to_dicts()} if steps else {})


def _print_report(
    web: Network,
    found: Signature,
    verdict: Origin,
    grouped: Groups | None,
    origins: Sequence[Origin],
    steps: Stability | None,
) -> None:
    _section("Signature", ((title_of(name), found.figures.text(name)) for name in FIGURES))
    _section("\nBow-tie", ((name, f"{pages:,}") for name, pages in found.bow_tie.items()))
    _section("\nPower laws", ((name, one.summary) for name, one in found.distributions.items()))
    chances = sorted(verdict.probabilities.items(), key=lambda pair: -pair[1])
    supposing = "\n  If it had to be one of them:" * bool(chances and not verdict.model)
    _section(
        f"\nOrigin: {verdict.verdict}\n  {verdict.reason}{supposing}",
        ((MODELS[model].title, chance_text(chance)) for model, chance in chances),
    )
    if grouped:
        lines = zip(grouped.centres, grouped.by_centre.sizes.tolist(), origins, strict=True)
        _section(
            f"\nGroups\n  {grouped.summary}",
            (
                (str(k + 1), f"{count(size, 'page')} round {web.label(row)!r}: {own.verdict}")
                for k, (row, size, own) in enumerate(lines)
            ),
        )
    if steps:
        _section(
            f"\nStability\n  {steps.summary}",
            (
                (
                    count(step.pages, "page"),
                    f"mean degree {step.text('mean_degree')}, "
                    f"clustering {step.text('mean_clustering')}: {own.verdict}",
                )
                for step, own in zip(steps.figures, steps.origins, strict=True)
            ),
        )


def _section(heading: str, lines: Iterable[tuple[str, str]]) -> None:
    lines = list(lines)
    width = max((len(name) for name, _ in lines), default=0)
    print(heading, *(f"  {name:<{width}}  {text}" for name, text in lines), sep="\n")
