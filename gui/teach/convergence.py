"""Convergence: the solvers side by side, and the line that theory promises."""

from ...engine.arrays import Floats
from ...engine.rank import SOLVERS
from ...engine.teach.race import ITERATIVE, ONE_OFF, Run, promised, race
from ..canvas.view import GraphView
from ..document import Document
from ..jobs import Job
from ..widgets.basics import ElidedLabel, row, tooltip
from ..widgets.marks import Line, Mark, Points
from ..widgets.plot import Axis, Plot
from .tab import LARGE, Tab

_TIP = (
    "Each solver proves a bound on its L1 error: the sum of the errors of all scores. A power step "
    "shrinks the error by the factor α or better, so the power method stays under the αᵏ line. "
    "The surfer's figure is its likely sampling error."
)
_LOOKS = {name: k for k, name in enumerate(ITERATIVE + ONE_OFF)}
_FLOOR = 1e-14
"""Smaller errors are rounding, and may be 0, which a logarithmic axis cannot show."""

type Result = tuple[list[Run], Floats]


class ConvergenceTab(Tab):
    def __init__(self, document: Document, graph: GraphView) -> None:
        super().__init__(document, graph)
        self.runs: dict[str, Run] = {}
        self.plot = Plot("Convergence", side_legend=True)
        self.caption = ElidedLabel(role="caption")
        self.caption.setToolTip(tooltip(_TIP))
        self.set_parts(row(self.plot), self.caption)
        self.follow_slider(100)

    def forget(self) -> None:
        self.runs = {}

    def update_view(self) -> None:
        document = self.document
        web, rules, x = document.web, document.rules, document.parameter
        measure = "Residual" if x == 1 and not rules.smoothing else "Error bound"
        self.caption.setText(f"{measure} after k iterations")
        large, moving = web.size >= LARGE, self.moving()
        if large or not self.runs:
            self.runs = {}
            self.say("Running the solvers…")
        if large and moving:
            return self.cancel()

        def run(job: Job) -> Result:
            runs: list[Run] = []
            line = None
            for result in race(web, rules, x, ITERATIVE if moving else ITERATIVE + ONE_OFF, job):
                runs.append(result)
                line = promised(web, rules, x, result) if line is None else line
                if large or len(runs) == len(ITERATIVE):
                    job.show((list(runs), line))
            assert line is not None
            return runs, line

        label = "" if moving else "Comparing solvers"
        return self.work(run, self._show, partial=self._show, label=label, paced=moving)

    def _show(self, result: Result) -> None:
        runs, line = result
        self.runs = {run.solver: run for run in runs}
        power = runs[0]
        name = "The bound that ε gives" if self.document.rules.smoothing else "αᵏ: theory's bound"
        marks: list[Mark] = []
        for run in runs:
            look, errors = _LOOKS[run.solver], run.errors.clip(_FLOOR)
            text = f"{SOLVERS[run.solver].label}: {run.outcome}"
            several = len(errors) > 1
            if several:
                marks.append(Line(run.steps, errors, look, text, dash=(0, 1, 3, 4)[look]))
            end, label = (run.steps[-1:], errors[-1:]), "" if several else text
            marks.append(Points(*end, look, label, size=9, shape=look, names=[run.summary]))
        for waiting in list(_LOOKS)[len(runs) :]:
            look = _LOOKS[waiting]
            marks.append(Points([], [], look, f"{SOLVERS[waiting].label}: …", shape=look))
        marks.append(Line(power.steps, line, "muted", name, width=1.5, dash=2))
        last = max(5, *(run.steps.max(initial=0) for run in runs))
        x = Axis(whole=True, limits=(-0.015 * last, 1.015 * last))
        ticks = {1: "1", 1e-5: "10⁻⁵", 1e-10: "10⁻¹⁰"}
        self.say("")
        self.plot.draw(marks, x, Axis(log=True, limits=(_FLOOR / 8, 30), ticks=ticks))
        self.plot.setAccessibleDescription(" ".join(run.summary for run in runs))
