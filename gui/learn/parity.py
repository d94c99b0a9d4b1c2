"""An evolved circuit, drawn gate by gate, beside the cases that it gets right."""

from PySide6.QtWidgets import QWidget

from ...engine.learn.circuit import LearnedParity, arrange
from ..widgets.basics import row
from ..widgets.marks import Cells, Line, Mark, Note, Points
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
        wires: list[Mark] = [
            Line(*zip(places[wire], places[gate.wire], strict=True), "link", width=1)
            for gate in gates
            for wire in gate.inputs
        ]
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
        self.cases.draw(
            [Cells(right.reshape(2 ** (bits // 2), -1))],
            Axis(f"{right.sum()} cases right (filled)", ticks=_NO_TICKS),
            Axis(ticks=_NO_TICKS),
            square=True,
        )
