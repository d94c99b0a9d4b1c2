"""Judged queries: precision, recall and nDCG of each order, to see whether PageRank helps."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
from PySide6.QtCore import Signal

from ...engine.errors import EigensurfError
from ...engine.examples import DATA, examples
from ...engine.text.evaluation import Evaluation, evaluate
from ...engine.text.query_files import HalfJudged, JudgedQuery, read_judged
from ...engine.text.tokens import plain_words
from ...engine.wording import count
from ..document import Document
from ..widgets.basics import button, card, column, label, row, split, stacked
from ..widgets.compact_table import CompactTable
from ..widgets.file_dialogs import ask_file
from ..widgets.inputs import whole_number
from ..widgets.marks import Line, Points
from ..widgets.panel import Needs, Panel
from ..widgets.plot import Axis, Plot
from ..widgets.table import DataTable
from .blend import SHARES, BlendSlider
from .options import Options

_NEEDS = (
    "Does PageRank help a search? Open queries with the pages that ought to answer them.\n\n"
    "One file with lines such as “spider webs: 34, 51” will do, as will a test collection’s "
    "file of queries and its file of judgements."
)
_TIPS = {
    "Query": "Read as plain words. A double click searches for it.",
    "Precision": "The share of the first hits that are relevant.",
    "Recall": "The share of the relevant pages that are among the first hits.",
    "nDCG": "Normalised discounted cumulative gain: 1 when the relevant pages come first. "
    "A relevant page in place i counts 1 / log₂(i + 1).",
    "Relevant": "How many pages were judged to answer the query.",
    "Blend": "nDCG when the hits are ordered by the blend.",
    "PageRank": "nDCG when the hits are ordered by PageRank alone.",
}


class JudgingPanel(Panel):
    tried = Signal()
    """One of the queries is now the Document's."""

    def __init__(self, document: Document, options: Options) -> None:
        super().__init__(document)
        self._options = options
        self.judged: list[JudgedQuery] = []
        self.result: Evaluation | None = None
        self.needs = Needs(document, _NEEDS, "papers")
        self.verdict = label(role="heading", wrap=True)
        self.note = label(role="caption", wrap=True)
        tip = "How many of the first hits are judged."
        self.cutoff = whole_number("Depth", tip, (1, 1000), 10, self.invalidate)
        self.blend = BlendSlider()
        self.blend.changed.connect(self._show_blend)
        self.means = CompactTable(document, "Means over the queries")
        self.means.set_lines(3)
        self.plot = Plot("Quality against PageRank’s share")
        self.plot.clicked.connect(lambda x, y: self.blend.set_share(x))
        self.queries = DataTable(document, "Judged queries")
        self.queries.activated.connect(self._try)

        tip = "Choose the file of queries. If it has no judgements, a second file is asked for."
        first = button("Open judged queries…", self.ask, tip, role="primary")
        another = button("Open others…", self.ask, tip)
        self.needs.message.setMargin(12)
        start = card(None, self.needs, row(None, first, None), None)
        depth = row(label("Judge the first", "muted"), self.cutoff, label("hits", "muted"), None)
        about = label(
            "Ordered by relevance; the last two columns give nDCG for the other orders.", "caption"
        )
        left = card(row((about, 1), another), (self.queries, 1), self.note)
        blending = row(label("Blend", "muted"), (self.blend, 1))
        right = card(self.verdict, depth, blending, self.means, (self.plot, 1))
        self._stack = stacked(start, split((left, 63), (right, 37)))
        self.setLayout(column(self._stack))
        self.follow(document.ranked, options.changed)
        document.opened.connect(self._opened)
        self._opened()

    def forget(self) -> None:
        self.result = None

    def ask(self) -> None:
        if path := ask_file(self, "Queries"):
            self.open([path])

    def open(self, paths: Sequence[Path]) -> None:
        """Read one file, or two. Where one is only half of what is needed, ask for the other."""

        def failed(error: EigensurfError) -> None:
            half = isinstance(error, HalfJudged) and len(paths) == 1
            if half and (other := ask_file(self, f"The file that goes with {paths[0].name}")):
                self.open([*paths, other])
            else:
                self._refuse(error)

        self.compute(lambda job: read_judged(*paths), self._take, kind="read", failed=failed)

    def refresh(self) -> None:
        document, judged, depth = self.document, self.judged, self.cutoff.value()
        web, terms, frame = document.web, document.terms, document.frame
        weighting = self._options.weighting("search")
        if not judged or frame is None:
            return
        options = {"blends": SHARES, "depth": depth, "terms": terms, "weighting": weighting}
        self.compute(
            lambda job: evaluate(web, judged, frame.scores, progress=job, **options),
            self._show,
            failed=self._refuse,
            stopped=lambda: self._refuse(EigensurfError("The queries were not all tried.")),
            label="Trying the queries",
        )

    def _opened(self) -> None:
        self.judged = []
        self.needs.message.setText(_NEEDS)
        self._stack.setCurrentIndex(0)
        for example in examples().values():
            if example.judged and example.title == self.document.web.name:
                self.open([DATA / example.judged])

    def _take(self, judged: list[JudgedQuery]) -> None:
        self.judged = judged
        self.invalidate()

    def _refuse(self, error: EigensurfError) -> None:
        self.result = None
        self.needs.message.setText(f"{error}\n\n{_NEEDS}")
        self._stack.setCurrentIndex(0)

    def _show(self, result: Evaluation) -> None:
        self.result = result
        self._stack.setCurrentIndex(1)
        self.verdict.setText(result.verdict)
        judged = count(len(result.queries), "judged query", "judged queries")
        self.note.setText(" ".join([f"{judged}.", *result.notes]))
        means = result.means
        lines = [
            Line(result.blends, means[:, k], k, name, dash=2 - k)
            for k, name in enumerate(("Precision", "Recall", "nDCG"))
        ]
        peak = Points([result.best_blend()], [means[:, 2].max()], 2, size=9)
        across = Axis("PageRank’s share in the blend", percent=True, limits=(0, 1))
        self.plot.draw(
            [*lines, peak], across, Axis(limits=(0, min(1.1 * means.max() + 0.01, 1.02)))
        )
        self._show_blend()

    def _show_blend(self) -> None:
        if (result := self.result) is None:
            return
        shares = {"Relevance": 0, "The blend": self.blend.share, "PageRank": 1}
        names = ["Precision", "Recall", "nDCG"]
        means = [(order, *result.mean(share).values()) for order, share in shares.items()]
        self.means.show_frame(pl.DataFrame(means, ["Order", *names], orient="row"), tips=_TIPS)
        columns = {
            "Query": [query.text for query in result.queries],
            "Relevant": result.relevant,
            **dict(zip(names, result.of(0).T, strict=True)),
            "Blend": result.of(self.blend.share)[:, 2],
            "PageRank": result.of(1)[:, 2],
        }
        self.queries.show_frame(pl.DataFrame(columns), tips=_TIPS)
        self.plot.set_cursor(self.blend.share)

    def _try(self) -> None:
        text = self.queries.frame["Query"][self.queries.currentIndex().row()]
        self.document.set_query(plain_words(text))
        self.tried.emit()
