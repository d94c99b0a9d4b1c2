"""The single owner of the window's state. Views observe it and never talk to each other."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from PySide6.QtCore import QObject, Signal

from ..engine import text
from ..engine.arrays import Bools, Floats, Ints
from ..engine.drawing_edits import move_page
from ..engine.edits import Edit, Edited
from ..engine.examples import Example
from ..engine.files.project import Project
from ..engine.network import UNTITLED, Network
from ..engine.picture import layout
from ..engine.progress import Progress
from ..engine.rank import RankCurve
from ..engine.rank.compare import Baseline
from ..engine.rank.result import Ranking
from ..engine.rank.rules import DEFAULT_ALPHA, Rules
from ..engine.text import TermOptions
from .desktop import show_file
from .history import History
from .jobs import URGENT, Jobs
from .solving import Solving
from .state import Emphasis, Encoding, Frame, Notice, ShownScores, no_rows


class Document(QObject):
    """Read the attributes; change them only through the methods.

    Whatever is indexed by page (`frame`, `positions`, `hits`, `selection`, …) always belongs to
    the present `web`, or is None until it does.
    """

    open_requested = Signal(object, str)
    """See `request_open`. The window listens, and guards unsaved work."""
    workspace_requested = Signal(str)
    input_wanted = Signal()
    """Views that hold back what is being typed should pass it on now."""
    opened = Signal()
    """Another web was opened, as opposed to this one edited. Follows `web_changed`."""
    web_changed = Signal()
    settings_changed = Signal()
    """The rules (other than the value of ε) or the solver."""
    parameter_changed = Signal()
    frame_changed = Signal()
    """Up to 60 times a second in a drag."""
    ranked = Signal()
    """The chosen solver has answered: `ranking` is there."""
    curve_changed = Signal()
    positions_changed = Signal()
    query_changed = Signal()
    terms_changed = Signal()
    hits_changed = Signal()
    queries_changed = Signal()
    selection_changed = Signal()
    look_changed = Signal()
    """`emphasis`, `encoding`, `shown_scores` or `scores_hidden`."""
    baseline_changed = Signal()
    columns_changed = Signal()
    notes_changed = Signal()
    saved_state_changed = Signal()
    """`path` or `modified`."""
    notices_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.solving = Solving(self)
        self.history = History(self)

        self.web = Network.from_links([])
        self.rules = Rules()
        self.alpha = DEFAULT_ALPHA
        self.solver = "auto"
        self.frame: Frame | None = None
        self.curve: RankCurve | None = None
        self.positions: Floats | None = None
        self.query = ""
        self.terms = TermOptions()
        self.match: text.Match | None = None
        self.queries: tuple[str, ...] = ()
        self.selection: Ints = no_rows()
        """Rows of the selected pages. The last is the current one."""
        self.emphasis: Emphasis | None = None
        self.encoding = Encoding()
        self.shown_scores: ShownScores | None = None
        self.scores_hidden = False
        self.baseline: Baseline | None = None
        self.notes = ""
        self.notices: dict[str, Notice] = {}
        self.path: Path | None = None
        self.modified = False
        self.revision = self._opened_at = 0
        """Counts the changes that are unsaved work."""
        self._measures: dict[str, pl.Series] = {}
        self.jobs.refused.connect(lambda kind, said: self.notify(kind, Notice(said, problem=True)))

    # What follows from the state

    @property
    def parameter(self) -> float:
        """What the slider sets: α, or ε under smoothing."""
        return self.rules.smoothing or self.alpha

    @property
    def ranking(self) -> Ranking | None:
        """The chosen solver's answer for the present settings, once it is there."""
        frame = self.frame
        if (
            frame
            and frame.ranking
            and (frame.rules, frame.parameter) == (self.rules, self.parameter)
        ):
            return frame.ranking if frame.ranking.solver == self.solver else None
        return None

    @property
    def hits(self) -> Bools | None:
        """Which pages match the query; None without one."""
        return self.match.hits if self.match is not None and self.match.valid else None

    @property
    def current(self) -> int | None:
        """The row of the page selected last."""
        return int(self.selection[-1]) if len(self.selection) else None

    @property
    def columns(self) -> pl.DataFrame:
        """The page table, with the columns that workspaces have added."""
        return self.web.pages.with_columns(self._measures.values())

    @property
    def busy(self) -> bool:
        return bool(self.jobs.active()) or self.solving.pending

    def edits_pending(self) -> bool:
        """Whether something that the user has typed or drawn is still on its way into `web`."""
        self.input_wanted.emit()
        return bool(self.jobs.active("typing") or self.jobs.active("edit"))

    def project(self, path: Path | None = None) -> Project:
        """The state to save. A web without a name takes that of `path`."""
        web = self.web
        if path and web.name == UNTITLED:
            web = web.with_pages(web.pages, path.stem)
        settings = (self.rules, self.alpha, self.solver, self.query, self.queries, self.notes)
        return Project(web, self.positions, *settings, self.terms)

    # The web

    def request_open(self, source: Example | Network | Project, workspace: str = "") -> None:
        """Ask the window to open an example or a generated web, and perhaps a workspace."""
        self.open_requested.emit(source, workspace)

    def open(self, project: Project, path: Path | None = None, modified: bool = False) -> None:
        """Replace everything. Views call `request_open` instead."""
        self.history.clear()
        self.jobs.cancel("layout")
        self.rules, self.alpha, self.solver = project.rules, project.alpha, project.solver
        self.query, self.queries, self.notes = project.query, project.queries, project.notes
        self.terms, self.baseline, self.notices = project.terms, None, {}
        self.path, self.modified = path, modified
        self.revision += 1
        self._opened_at = self.revision
        self.encoding, self._measures = Encoding(), {}
        self._adopt(project.web, project.positions, no_rows())
        for signal in (
            self.settings_changed,
            self.parameter_changed,
            self.query_changed,
            self.terms_changed,
            self.queries_changed,
            self.baseline_changed,
            self.notes_changed,
            self.notices_changed,
            self.saved_state_changed,
            self.opened,
        ):
            signal.emit()

    def edit(self, edit: Edit, then: Callable[[], object] | None = None) -> None:
        """Apply an undoable edit, after those already asked for. `then` runs once it is in."""
        self.history.do(edit, then)

    def adopt_edit(self, edited: Edited, frame: Frame | None, found: text.Match | None) -> None:
        """For `History`: the edited web, with its scores and hits where they are ready."""
        old, new = self.web, edited.web
        if chosen := self.rules.teleport_to:
            left = new.pages["id"][edited.follow(old.find(chosen))]
            self.rules = replace(self.rules, teleport_to=tuple(left))
        positions = edited.positions
        if new.same_links(old):
            positions = positions if edited.inverse.places else self.positions
        else:
            self.encoding, self._measures = Encoding(), {}
            self.jobs.cancel("layout")
        self._adopt(new, positions, edited.follow(self.selection), frame, found)
        if chosen != self.rules.teleport_to:
            self.settings_changed.emit()
        self.touch()

    def _adopt(
        self,
        web: Network,
        positions: Floats | None,
        selection: Ints,
        frame: Frame | None = None,
        found: text.Match | None = None,
    ) -> None:
        self.web, self.positions, self.selection, self.match = web, positions, selection, found
        self.frame = self.curve = self.emphasis = self.shown_scores = None
        self.web_changed.emit()
        self.solving.restart(frame)
        self._search(keep=found is not None)
        if positions is None:
            self.lay_out()
        for signal in (
            self.positions_changed,
            self.frame_changed,
            self.curve_changed,
            self.hits_changed,
            self.selection_changed,
            self.look_changed,
            self.columns_changed,
        ):
            signal.emit()

    def lay_out(self) -> None:
        web = self.web
        again = Notice("The layout was stopped.", button="Lay out again", action=self.lay_out)
        self.notify("layout", None)
        self.jobs.start(
            "layout",
            lambda job: layout(web, job, show=lambda early: job.show(early.copy())),
            self._place,
            partial=self._place,
            stopped=lambda: self.notify("layout", again),
            label="Laying out",
            defers_to=URGENT,
        )

    def set_positions(self, positions: Floats) -> None:
        """Use this n × 2 layout."""
        self.jobs.cancel("layout")
        self._place(positions)

    def move_page(self, row: int, x: float, y: float) -> None:
        if self.positions is not None:
            self.history.moved(move_page(self.web, row, self.positions[row]))
            positions = self.positions.copy()
            positions[row] = x, y
            self.set_positions(positions)
            if self.path:  # Nudging a page while exploring is not worth a question on closing.
                self.touch()

    def _place(self, positions: Floats) -> None:
        self.positions = positions
        self.positions_changed.emit()

    def add_columns(self, *columns: pl.Series) -> None:
        """Add or replace computed page columns. They go when the links change."""
        self._measures.update({column.name: column for column in columns})
        self.columns_changed.emit()

    def drop_columns(self, *names: str) -> None:
        """Remove computed page columns."""
        for name in names:
            self._measures.pop(name, None)
        self.columns_changed.emit()

    # The ranking

    def set_parameter(self, value: float, moving: bool = False) -> None:
        """Set α, or ε under smoothing. `moving` says that more values will follow at once."""
        if value == self.parameter:
            return
        if self.rules.smoothing:
            self.rules = replace(self.rules, smoothing=value)
        else:
            self.alpha = value
        if moving:
            self.solving.move()
        else:
            self.jobs.cancel("frame")
            self.solving.solve()
        self.parameter_changed.emit()

    def set_rules(self, rules: Rules) -> None:
        if rules != self.rules:
            self.rules = rules
            self.solving.restart()
            self.settings_changed.emit()
            self.parameter_changed.emit()

    def set_solver(self, solver: str) -> None:
        if solver != self.solver:
            self.solver = solver
            self.solving.solve()
            self.settings_changed.emit()

    def teleport_to(self, rows: Ints) -> None:
        """Teleport to these pages; to all where there are none. Ends smoothing."""
        ids = tuple(self.web.pages["id"][rows])
        self.set_rules(replace(self.rules, teleport_to=ids, smoothing=None))

    def set_frame(self, frame: Frame | None) -> None:
        """For `Solving`."""
        self.frame = frame
        self.frame_changed.emit()
        if self.ranking is not None:
            self.ranked.emit()

    def set_curve(self, curve: RankCurve | None) -> None:
        """For `Solving`."""
        if curve is not self.curve:
            self.curve = curve
            self.curve_changed.emit()

    def set_baseline(self, baseline: Baseline | None) -> None:
        self.baseline = baseline
        self.baseline_changed.emit()

    # Searching

    def set_query(self, query: str) -> None:
        if query != self.query:
            self.query = query
            self._search()
            self.query_changed.emit()

    def set_terms(self, terms: TermOptions) -> None:
        if terms != self.terms:
            self.terms = terms
            self._search()
            self.terms_changed.emit()

    def _search(self, keep: bool = False) -> None:
        web, query, terms = self.web, self.query, self.terms
        self.jobs.cancel("search")
        if not query.strip():
            self._set_match(None)
        elif not keep:
            self.jobs.start(
                "search",
                lambda progress: text.match(web, query, progress, terms=terms),
                self._set_match,
                stopped=lambda: self._set_match(None),
                label="Searching",
            )

    def _set_match(self, found: text.Match | None) -> None:
        self.match = found
        self.hits_changed.emit()

    def set_queries(self, queries: Iterable[str]) -> None:
        """The kept queries."""
        self.queries = tuple(dict.fromkeys(queries))
        self.queries_changed.emit()
        self.touch()

    def keep_query(self, query: str) -> None:
        """Add to the kept queries. Like moving a page, it is unsaved work only in a project."""
        if query not in self.queries:
            self.queries = (*self.queries, query)
            self.queries_changed.emit()
            if self.path:
                self.touch()

    # What the views show

    def select(self, rows: Sequence[int] | Ints) -> None:
        rows = np.asarray(rows, np.int64)
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def emphasise(self, emphasis: Emphasis | None) -> None:
        if emphasis is not self.emphasis:
            self.emphasis = emphasis
            self.look_changed.emit()

    def encode(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.look_changed.emit()

    def show_scores(self, shown: ShownScores | None) -> None:
        if shown is not self.shown_scores:
            self.shown_scores = shown
            self.look_changed.emit()

    def hide_scores(self, hidden: bool) -> None:
        self.scores_hidden = hidden
        self.look_changed.emit()

    def notify(self, name: str, notice: Notice | None) -> None:
        """Show a notice in place of the last of this name; None takes it away."""
        if self.notices.pop(name, None) or notice:
            if notice:
                self.notices[name] = notice
            self.notices_changed.emit()

    # Unsaved work

    def set_notes(self, notes: str) -> None:
        if notes != self.notes:
            self.notes = notes
            self.notes_changed.emit()
            self.touch()

    def touch(self) -> None:
        self.modified = True
        self.revision += 1
        self.saved_state_changed.emit()

    def mark_saved(self, path: Path, revision: int) -> None:
        """The state at `revision` is now in the file `path`."""
        if revision >= self._opened_at:
            self.path, self.modified = path, revision != self.revision
            self.saved_state_changed.emit()

    def write(self, path: Path, work: Callable[[Progress], object], label: str = "Writing") -> None:
        """Run work that writes the file or folder `path`, and offer to open it."""
        kind = f"write {path}"
        written = Notice(
            f"Wrote {path.name}.", button="Open", action=lambda: show_file(path), seconds=8
        )
        self.jobs.start(kind, work, lambda _: self.notify(kind, written), label=label, writes=True)
