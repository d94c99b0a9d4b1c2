"""The ranked table's columns and cell texts."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from ...engine.rank.listing import Listing, SortKey
from ...engine.wording import score_text
from ..widgets.basics import tooltip
from ..widgets.table import LEFT, RIGHT, ROOT, Index, Role

COLUMNS: dict[SortKey, tuple[str, str]] = {
    "rank": ("Rank", "Its place among all pages. Pages with equal scores share one."),
    "page": ("Page", "Its title, or else its id."),
    "score": ("Score", "PageRank: the share of the time that a random surfer spends on the page."),
    "in-links": ("In", "In-links: how many pages link to it."),
    "out-links": ("Out", "Out-links: how many pages it links to. With none, it is dangling."),
    "rise": ("Change", "How many places it has risen (▲) or fallen (▼) against the comparison."),
}
RANK, PAGE, SCORE, IN_LINKS, OUT_LINKS, RISE = range(len(COLUMNS))


class RankingModel(QAbstractTableModel):
    """During a drag only the first lines may be known; the others are blank until it ends."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listing: Listing | None = None
        self.concealed = False

    def show(self, listing: Listing | None, concealed: bool) -> None:
        def shape(of: Listing | None) -> tuple[int, bool]:
            return (of.web.size, of.rises is None) if of else (0, True)

        reshaped = shape(listing) != shape(self.listing)
        if reshaped:
            self.beginResetModel()
        self.listing, self.concealed = listing, concealed
        if reshaped:
            self.endResetModel()
        elif self.rowCount():
            self.dataChanged.emit(
                self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1)
            )

    def texts(self, line: int) -> list[str]:
        """One text for each column."""
        listing = self.listing
        if listing is None or line >= len(listing.rows):
            return [""] * len(COLUMNS)
        row = int(listing.rows[line])
        rise = "" if listing.rises is None or self.concealed else _rise_text(listing.rises[line])
        return [
            "?" if self.concealed else str(listing.ranks[line]),
            listing.web.label(row),
            "?" if self.concealed else score_text(listing.scores[row]),
            str(listing.in_links[row]),
            str(listing.out_links[row]),
            rise,
        ]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.listing.web.size if self.listing and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        compared = self.listing is not None and self.listing.rises is not None
        return 0 if parent.isValid() else RISE + compared

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.texts(index.row())[index.column()]
        if role == Role.ToolTipRole and self.listing and index.row() < len(self.listing.rows):
            return tooltip(self._about(self.listing, int(self.listing.rows[index.row()])))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.TextAlignmentRole:
            return LEFT if section in (RANK, PAGE, SCORE) else RIGHT
        if role == Role.InitialSortOrderRole and section > PAGE:
            return Qt.SortOrder.DescendingOrder.value
        if role in (Role.DisplayRole, Role.ToolTipRole):
            name, tip = list(COLUMNS.values())[section]
            return name if role == Role.DisplayRole else tooltip(tip)
        return None

    def _about(self, listing: Listing, row: int) -> str:
        page, name = listing.web.pages.row(row, named=True), listing.web.label(row)
        lines = [name if name == page["id"] else f"{name} (id {page['id']})"]
        if not self.concealed:
            lines.append(f"Score {score_text(listing.scores[row], 8)}")
        if page.get("keywords"):
            lines.append("Keywords: " + ", ".join(page["keywords"][:30]))
        return "\n".join(lines)


def _rise_text(rise: float) -> str:
    if rise != rise:
        return "new"
    return f"{'▲' if rise > 0 else '▼'} {abs(rise):.0f}" if rise else "–"
