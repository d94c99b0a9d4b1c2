"""Groups by two methods: their table, their agreement, and each page's memberships."""

from collections.abc import Callable

import numpy as np
import polars as pl
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView

from ...engine.arrays import Ints
from ...engine.progress import Progress, part
from ...engine.structure import Groups, Origin, group_origins, groups
from ...engine.structure.columns import beside
from ...engine.structure.groups import GROUPS, MOST_GROUPS, Grouping
from ...engine.wording import count
from ..document import Document
from ..state import Emphasis
from ..widgets.basics import Choice, column, label, row
from ..widgets.compact_table import CompactTable
from ..widgets.inputs import whole_number
from .graph_tools import GraphTools
from .view import StructureView

_METHODS = {"by_centre": "Groups by centre", "fuzzy": "Fuzzy groups"}
_METHOD_TIP = (
    "Which groups colour the graph and have their origin judged.\n"
    "By centre: prominent pages that are unlike each other become centres, and each page joins the "
    "centre whose wide neighbourhood is most like its own.\n"
    "Fuzzy c-means: each page belongs to every group in part, and counts for its strongest."
)
_SUMMARY_TIP = (
    "Adjusted Rand index: 1 where both methods give the same groups, 0 where they agree only by "
    "chance.\nModularity: the share of edges within groups, less what chance would give. "
    "Random webs reach some, too: the sparser, the more."
)
_TIPS = {
    "Centre": "Chosen for its degree, second edge score and clustering, far from other centres.",
    "By centre": "The group of the most similar centre.",
    "Fuzzy": "The group of the strongest membership.",
    "Origin": "The likeliest growth model of the links within the group. Origin has the evidence.",
}
_NUMBERS = pl.Schema({"By centre": pl.Int8, "Fuzzy": pl.Int8})

type Found = tuple[Groups, Grouping, list[Origin]]


class GroupsView(StructureView):
    changed = Signal()
    """The number of groups or the method."""

    def __init__(self, document: Document, tools: GraphTools) -> None:
        super().__init__(document)
        self._tools = tools
        self._added: list[str] = []
        self._shown: tuple[Grouping, pl.Series] | None = None
        tip = "k: how many groups to look for."
        self.count = whole_number("Groups", tip, (2, MOST_GROUPS), GROUPS, self.changed.emit)
        self.method = Choice("Method", _METHODS, lambda _: self.changed.emit(), _METHOD_TIP)
        self.summary = label(wrap=True, tip=_SUMMARY_TIP)
        self.table = CompactTable(document, "Groups")
        self.members = CompactTable(document, "Memberships")
        captions = label("Groups", "muted", tip=tip), label("Method", "muted", tip=_METHOD_TIP)
        controls = row(captions[0], self.count, captions[1], self.method, None)
        heading = label("Memberships", "heading", tip="Each page’s share in each fuzzy group.")
        self.set_body(column(self.summary, self.table, heading, (self.members, 1)), controls)
        self.table.selectionModel().selectionChanged.connect(self._light)
        self.follow(self.changed)

    def analysis(self) -> Callable[[Progress], Found]:
        """Work that finds the groups under the present settings, and the origin of each."""
        web, wanted, method = self.document.web, self.count.value(), self.method.value

        def work(job: Progress) -> Found:
            found = groups(web, wanted, progress=part(job, 0, 0.7))
            grouping = getattr(found, method)
            return found, grouping, group_origins(web, grouping, part(job, 0.7, 1))

        return work

    def forget(self) -> None:
        super().forget()
        self._shown, self._added = None, []

    def refresh(self) -> None:
        web, analysis = self.document.web, self.analysis()

        def work(job: Progress) -> tuple[Found, list[pl.Series], pl.DataFrame, Ints]:
            found = analysis(job)
            columns, rows = beside(web, found[0].columns()), found[0].listing(web)
            names = ["Page", "By centre", "Fuzzy", *(f"In {k + 1}" for k in range(found[0].count))]
            lines = pl.DataFrame(dict(zip(names, [web.labels, *columns], strict=True)))[rows]
            lines = lines.with_columns(pl.col(pl.Float64).cast(pl.Decimal(4, 2)))
            return found, columns, lines.cast({pl.Enum: pl.String}).cast(_NUMBERS), rows

        self.analyse(work, lambda result: self._show(*result), "Finding groups")

    def mark_graph(self) -> None:
        if self._shown:
            self._tools.offer(self._shown[1])
            self._light()

    def _show(
        self, result: Found, columns: list[pl.Series], lines: pl.DataFrame, rows: Ints
    ) -> None:
        found, grouping, origins = result
        document = self.document
        self._shown = grouping, columns[0 if grouping is found.by_centre else 1]
        fewer = f"The linked pages are enough for only {count(found.count, 'group')}. "
        self.summary.setText(fewer * (found.count < self.count.value()) + found.summary)
        table = {
            "Group": np.arange(found.count) + 1,
            "Centre": document.web.labels[found.centres],
            "Origin": [origin.verdict for origin in origins],
            "Pages by centre": found.by_centre.sizes,
            "Fuzzy pages": found.fuzzy.sizes,
        }
        self.table.show_frame(pl.DataFrame(table), tips=_TIPS)
        # A long title gives way, so that the verdicts can be read in full.
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.set_lines(min(found.count, 8))
        shares = dict.fromkeys(lines.columns, "The page’s membership in this fuzzy group.")
        self.members.show_frame(lines, rows, shares | _TIPS | {"Page": ""})
        self.members.mirror_selection()
        names = [column.name for column in columns]
        document.drop_columns(*set(self._added) - set(names))
        document.add_columns(*columns)
        self._added = names
        if self.isVisible():
            document.emphasise(None)
            self._tools.offer(self._shown[1])

    def _light(self) -> None:
        chosen = self.table.frame["Group"][self.table.selected_lines()].sort().to_numpy()
        if self._shown is None or not len(chosen):
            self.document.emphasise(None)
            return
        rows = np.flatnonzero(np.isin(self._shown[0].labels, chosen - 1))
        self.document.emphasise(Emphasis(f"group {', '.join(map(str, chosen))}", rows))
