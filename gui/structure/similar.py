"""Pages with the same neighbours: those most like the selected page, and the most alike pairs."""

import polars as pl

from ...engine.arrays import Ints
from ...engine.progress import Progress
from ...engine.structure import most_similar, similar_pairs, similarity_to
from ...engine.structure.columns import free_name
from ...engine.structure.similarity import BUSIEST, Pairs
from ..document import Document
from ..widgets.basics import ElidedLabel, box, column, label, row, stacked
from ..widgets.compact_table import CompactTable
from ..widgets.panel import Needs
from .against import AgainstPageRank
from .graph_tools import GraphTools
from .view import StructureView

_ABOUT = (
    "Neighbourhood similarity is the number of neighbours that two pages share, over the number "
    "that either has (Jaccard’s index). Directions are ignored."
)
_TIPS = {"Shared": "The neighbours that both pages have.", "Similarity": _ABOUT}


class _PairTable(CompactTable):
    def mirror_selection(self) -> None:
        """Without scrolling: the best pairs stay in sight."""
        self.mark_selection()


class SimilarView(StructureView):
    def __init__(self, document: Document, tools: GraphTools) -> None:
        super().__init__(document)
        self._tools = tools
        self._pairs_listed = False
        self.title = ElidedLabel(role="heading")
        self.like = CompactTable(document, "Similar pages")
        self.pairs = _PairTable(document, "Similar pairs")
        self.pairs_title = label(role="heading")
        self._hint = Needs(document)
        self.against = AgainstPageRank(document, "Similarity against PageRank")
        self._found = box(row((self.like, 1), (self.against, 1), spacing=16))
        self._upper = stacked(self._hint, self._found)
        about = label(_ABOUT, "muted", wrap=True)
        self.set_body(
            column(
                about, self.title, (self._upper, 3), self.pairs_title, (self.pairs, 2), spacing=6
            )
        )
        self.follow(document.selection_changed)

    def forget(self) -> None:
        super().forget()
        self._pairs_listed = False

    def mark_graph(self) -> None:
        self.invalidate()

    def refresh(self) -> None:
        web = self.document.web
        if self._pairs_listed:
            self._follow_selection()
            return

        def work(job: Progress) -> tuple[pl.DataFrame, Ints]:
            found = similar_pairs(web, progress=job)
            pages = {"Page": web.labels[found.first], "Other page": web.labels[found.second]}
            return _lines(pages, found), found.first

        def show(found: tuple[pl.DataFrame, Ints]) -> None:
            among = f" among the {BUSIEST} busiest pages" * (web.size > BUSIEST)
            self.pairs_title.setText(
                f"The most alike pairs{among}" if found[0].height else f"No pair{among} is alike"
            )
            self.pairs.show_frame(*found, tips=_TIPS)
            self._pairs_listed = True
            self._follow_selection()

        self.analyse(work, show, "Comparing neighbourhoods")

    def _follow_selection(self) -> None:
        web, page = self.document.web, self.document.current
        if page is None:
            self.cancel("page")
            self._tools.withdraw()
            self.title.setText("Most like the selected page")
            self._say("Select a page, on the graph or in a table.")
            return
        if self.like.hasFocus() and self.like.selectionModel().hasSelection():
            return  # The user is going through this list, which must not change under the pointer.

        def work(job: Progress) -> tuple[pl.DataFrame, Ints, pl.Series]:
            found = most_similar(web, page, progress=job)
            values = pl.Series(free_name(web, "similarity"), similarity_to(web, page))
            # The page's 1 with itself would leave all others at the pale end of the colours.
            values = values.scatter(page, None)
            return _lines({"Page": web.labels[found.second]}, found), found.second, values

        def show(found: tuple[pl.DataFrame, Ints, pl.Series]) -> None:
            lines, rows, values = found
            self.title.setText(f"Most like “{web.label(page)[:300]}”")
            self._upper.setCurrentWidget(self._found)
            self.like.show_frame(lines, rows, _TIPS)
            if lines.is_empty():
                self._say("No other page shares a neighbour with it.")
            self.against.show_measure(values)
            self.document.add_columns(values)
            if self.isVisible():
                self._tools.offer(values)

        self.compute(work, show, kind="page")

    def _say(self, text: str) -> None:
        self._hint.message.setText(text)
        self._upper.setCurrentWidget(self._hint)


def _lines(pages: dict[str, pl.Series], found: Pairs) -> pl.DataFrame:
    return pl.DataFrame({**pages, "Shared": found.shared, "Similarity": found.similarity})
