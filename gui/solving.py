"""Keeps the Document's scores in step with its web, rules, solver and slider."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from ..engine.errors import EigensurfError
from ..engine.network import Network
from ..engine.progress import Progress
from ..engine.rank import RankCurve, pagerank, rank_curve
from .state import Frame, Notice
lazy from .document import Document

REST_MS = 150
"""A slider that has not moved for this long is at rest."""
OUTDATED_MS = 400
"""Scores for other settings leave the screen if their successors take longer than this."""


class Solving(QObject):
    """In a drag, frames come from the curve. At rest they come from the chosen solver."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self.solve)
        self._outdated = QTimer(self, singleShot=True, interval=OUTDATED_MS)
        self._outdated.timeout.connect(self._drop_outdated)

    @property
    def pending(self) -> bool:
        return self._rest.isActive()

    def restart(self, frame: Frame | None = None) -> None:
        """The web or the rules have changed. `frame` may hold their scores already."""
        document = self._document
        document.jobs.cancel("curve", "frame", "rank")
        document.set_curve(None)
        if (
            frame
            and frame.ranking
            and frame.ranking.solver == document.solver
            and self._fits(frame)
        ):
            self._settle(frame)
        else:
            self.solve()

    def move(self) -> None:
        """The slider is being dragged."""
        document = self._document
        document.jobs.cancel("rank")
        self._outdated.stop()
        self._rest.start()
        web, rules, x, curve = document.web, document.rules, document.parameter, document.curve
        solve = self.solver("auto")

        def work(progress: Progress) -> Frame:
            if curve and curve.covers(x):
                return Frame(web, rules, x, curve.at(x))
            return replace(solve(web, progress), ranking=None)

        # A refusal is reported once, at rest.
        document.jobs.start("frame", work, document.set_frame, failed=lambda _: None, paced=True)

    def solve(self) -> None:
        document = self._document
        self._rest.stop()
        self._outdated.start()
        document.notify("rank", None)
        web, solve = document.web, self.solver(document.solver)
        document.jobs.start(
            "rank",
            lambda progress: solve(web, progress),
            self._settle,
            failed=self._refused,
            stopped=self._stopped,
            label="Ranking",
        )

    def solver(self, name: str) -> Callable[[Network, Progress], Frame]:
        """Work that ranks a web under the present rules and slider position."""
        rules, x = self._document.rules, self._document.parameter

        def solve(web: Network, progress: Progress) -> Frame:
            alpha = rules.alpha(x)
            ranking = pagerank(web, alpha, solver=name, rules=rules, progress=progress)
            return Frame(web, rules, x, ranking.scores, ranking)

        return solve

    def _fits(self, frame: Frame) -> bool:
        document = self._document
        now = (document.web, document.rules, document.parameter)
        return (frame.web, frame.rules, frame.parameter) == now

    def _settle(self, frame: Frame) -> None:
        document, ranking = self._document, frame.ranking
        document.jobs.cancel("frame")
        self._rest.stop()
        self._outdated.stop()
        document.set_frame(frame)
        if ranking and not ranking.converged:
            self._offer_auto(" ".join(ranking.notes) or "The solver did not converge.")
        else:
            notes = " ".join(ranking.notes) if ranking else ""
            document.notify("rank", Notice(notes) if notes else None)
        if document.curve is None and frame.web.size and not document.jobs.active("curve"):
            self._build_curve(frame)

    def _build_curve(self, frame: Frame) -> None:
        def work(progress: Progress) -> RankCurve:
            return rank_curve(frame.web, rules=frame.rules, progress=progress)

        # Without a curve, a drag solves at each position.
        self._document.jobs.start(
            "curve",
            work,
            self._document.set_curve,
            failed=lambda _: None,
            label="Preparing the slider",
        )

    def _drop_outdated(self) -> None:
        frame = self._document.frame
        if frame and not self._fits(frame):
            self._document.set_frame(None)

    def _refused(self, refusal: EigensurfError) -> None:
        self._document.jobs.cancel("frame")
        self._document.set_frame(None)
        self._offer_auto(str(refusal))

    def _stopped(self) -> None:
        self._document.jobs.cancel("frame")
        self._drop_outdated()
        notice = Notice("The ranking was stopped.", button="Rank again", action=self.solve)
        self._document.notify("rank", notice)

    def _offer_auto(self, text: str) -> None:
        document = self._document
        button = "" if document.solver == "auto" else "Use the automatic solver"
        document.notify("rank", Notice(text, True, button, lambda: document.set_solver("auto")))
