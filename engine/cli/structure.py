"""`eigensurf structure`: a web's signature, groups and likely origin."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from ..errors import EigensurfError
from ..files import write_table
from ..network import Network
from ..progress import Progress, part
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
from .overwriting import protect_inputs
from .source import add_source_options, open_source

_LISTED = ("degree", "clustering", "first edge score", "second edge score", "third edge score")
_TOP = 20


def _key(measure: str) -> str:
    return measure.lower().replace(" ", "_").replace("-", "_")


_MEASURE_OF = {_key(name): name for name in MEASURES}


def configure(parser: ArgumentParser) -> None:
    add_source_options(parser)
    add = parser.add_argument_group("analysis").add_argument
    add("--groups", type=int, default=GROUPS, metavar="K", help=f"how many (default: {GROUPS})")
    add("--stability", action="store_true", help="also follow a random sample as it grows")
    add("--seed", type=int, default=0, metavar="N", help="that sample's seed (default: 0)")
    add(
        "--by",
        type=_key,
        choices=_MEASURE_OF,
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
    protect_inputs(args, args.out)
    with progress_bar() as progress:
        web = open_source(args, part(progress, 0, 0.15))
        found = _analyse(web, args, part(progress, 0.15, 1))
    if args.out:
        columns = [*structure_columns(web), *(found.groups.columns() if found.groups else [])]
        table = web.pages.drop("text", strict=False).with_columns(beside(web, columns))
        write_table(table, args.out)
        note(f"Wrote {args.out}.")

    measures, by = page_measures(web), _MEASURE_OF[args.by]
    rows, ranks = top_pages(web, measures[by], args.top or (None if args.json else _TOP))
    measures = measures[rows]
    if not args.json:
        found.print_report()
        print(f"\nPages by {by}")
        one_decimal = pl.col("second edge score", "third edge score").cast(pl.Decimal(38, 1))
        measures = measures.with_columns(one_decimal).select(*dict.fromkeys([by, *_LISTED]))
    listed: dict[str, Any] = {_key(column.name): column for column in measures}
    print_pages(web, rows, ranks, listed, as_json=args.json, facts=found.facts())
    return 0


@dataclass(frozen=True, eq=False)
class _Analysis:
    web: Network
    signature: Signature
    origin: Origin
    groups: Groups | None
    group_origins: list[Origin]
    stability: Stability | None

    def facts(self) -> dict[str, Any]:
        web = self.web
        facts = {"page_count": web.size, "links": web.link_count, **self.signature.facts()}
        facts["origin"] = self.origin.facts()
        origins = [found.facts() for found in self.group_origins]
        facts["groups"] = self.groups and self.groups.facts(web) | {"origins": origins}
        if self.stability:
            facts["stability"] = self.stability.table().to_dicts()
        return facts

    def print_report(self) -> None:
        found, verdict = self.signature, self.origin
        _section("Signature", ((title_of(name), found.figures.text(name)) for name in FIGURES))
        parts = ((name, f"{pages:,}") for name, pages in found.bow_tie.items())
        _section(f"\n{found.bow_tie_title}", parts)
        _section("\nPower laws", ((name, one.summary) for name, one in found.distributions.items()))
        chances = sorted(verdict.probabilities.items(), key=lambda pair: -pair[1])
        supposing = "\n  If it had to be one of them:" if chances and not verdict.model else ""
        _section(
            f"\nOrigin: {verdict.verdict}\n  {verdict.reason}{supposing}",
            ((MODELS[model].title, chance_text(chance)) for model, chance in chances),
        )
        if self.groups:
            _section(f"\nGroups\n  {self.groups.summary}", self._group_lines(self.groups))
        if self.stability:
            _section(f"\nStability\n  {self.stability.summary}", _step_lines(self.stability))

    def _group_lines(self, found: Groups) -> Iterable[tuple[str, str]]:
        for k, (row, size) in enumerate(zip(found.centres, found.by_centre.sizes, strict=True)):
            pages = f"{count(int(size), 'page')} round {self.web.label(row)!r}"
            yield str(k + 1), f"{pages}: {self.group_origins[k].verdict}"


def _analyse(web: Network, args: Namespace, progress: Progress) -> _Analysis:
    whole = part(progress, 0, 0.65 if args.stability else 1)
    found = signature(web, part(whole, 0, 0.25))
    verdict = origin(web, part(whole, 0.25, 0.4))
    grouped, origins, steps = None, [], None
    if found.figures.links:
        grouped = groups(web, args.groups, progress=part(whole, 0.4, 0.85))
        origins = group_origins(web, grouped.by_centre, part(whole, 0.85, 1))
    if args.stability:
        steps = stability(web, args.seed, progress=part(progress, 0.65, 1))
    return _Analysis(web, found, verdict, grouped, origins, steps)


def _step_lines(steps: Stability) -> Iterable[tuple[str, str]]:
    for step, found in zip(steps.figures, steps.origins, strict=True):
        means = f"mean degree {step.text('mean_degree')}, clustering {step.text('mean_clustering')}"
        yield count(step.pages, "page"), f"{means}: {found.verdict}"


def _section(heading: str, lines: Iterable[tuple[str, str]]) -> None:
    lines = list(lines)
    width = max((len(name) for name, _ in lines), default=0)
    print(heading, *(f"  {name:<{width}}  {text}" for name, text in lines), sep="\n")
