"""An evolved circuit, drawn gate by gate, beside the cases that it gets right."""

import numpy as np
from PySide6.QtWidgets import QWidget

from ...engine.learn.circuit import LearnedParity, arrange
from ..widgets.basics import row
from ..widgets.marks import Line, Note, Points
from ..widgets.plot import Axis, Plot

_NO_TICKS = {-9.0: ""}


class ParityView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.circuit, self.cases = Plot("Circuit"), Plot("Cases")
        self.setLayout(row((self.circuit, 7), (self.cases, 3)))

    def draw(self, result: LearnedParity, generation: int) -> None:
        gates, bits = result.gates(generation), result.problem.bits
        places = arrange(gates, bits)
        ends = np.array([[places[w], places[gate.wire]] for gate in gates for w in gate.inputs])
        wires = [Line(wire[:, 0], wire[:, 1], "link", width=1) for wire in ends]
        names = {bit: f"x{bit + 1}" for bit in range(bits)}
        notes = [Note(*places[bit], name, "muted") for bit, name in names.items()]
        notes += [Note(*places[gate.wire], gate.kind) for gate in gates]
        x, y = zip(*places.values(), strict=True)
        discs = [
            Points(x[:bits], y[:bits], "card", size=18, opacity=1),
            Points(x[bits:], y[bits:], "accent_soft", size=30, opacity=1),
        ]
        self.circuit.draw(
            [*wires, *discs, *notes],
            Axis("inputs → gates → output", limits=(-0.4, max(x) + 0.5), ticks=_NO_TICKS),
            Axis(limits=(-0.7, bits - 0.3), flipped=True, ticks=_NO_TICKS),
        )
        right = result.right(generation)
        y, x = np.divmod(np.arange(len(right)), 2 ** (bits // 2))
        self.cases.draw(
            [
                Points(x[right], y[right], label=f"{right.sum()} right", size=7, shape=2),
                Points(x[~right], y[~right], "hit", f"{(~right).sum()} wrong", size=7, shape=7),
            ],
            Axis("one mark for each case", ticks=_NO_TICKS),
            Axis(ticks=_NO_TICKS),
            square=True,
        )
