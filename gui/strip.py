"""The strip above the workspaces: α (or ε), the solver and the rules."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame

from ..engine.rank import PRESETS, SOLVERS
from ..engine.rank.rules import SMOOTHING_RANGE
from .document import Document
from .rules_dialog import PRESET_NAMES, RulesDialog
from .theme import number_font
from .widgets.basics import (
    Choice,
    ElidedLabel,
    box,
    captioned,
    column,
    described,
    label,
    row,
    tooltip,
    with_role,
)
from .widgets.slider import STEPS, NumberBox, WideSlider

_ALPHA_TIP = (
    "α is the chance that the surfer follows a link. Otherwise the surfer teleports: "
    "jumps to a page chosen at random."
)
_EPSILON_TIP = (
    "ε is added to every entry of the adjacency matrix, as if each page had a faint link to "
    "every page. It takes the place of α."
)
_LOW, _HIGH = map(math.log10, SMOOTHING_RANGE)


class Strip(QFrame):
    """With `presenting`, only the slider, in large type."""

    def __init__(self, document: Document, presenting: bool = False) -> None:
        super().__init__()
        self._document = document
        self._symbol = label("α", "symbol")
        self._symbol.setFixedWidth(30)
        self._symbol.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.slider = WideSlider(20 if presenting else 12)
        self.number = with_role(NumberBox(), "" if presenting else "parameter")
        self.number.setFont(number_font(30 if presenting else 15, bold=True))
        self.number.setFixedWidth(170 if presenting else 92)
        self._lines = ElidedLabel(), ElidedLabel(role="muted")
        for line in self._lines:
            line.setFont(number_font(22 if presenting else 13))
            line.setFixedWidth(370 if presenting else 215)

        solvers = {name: solver.label for name, solver in SOLVERS.items()}
        tip = "The method that computes the scores. All but the random surfer agree."
        self.solver = Choice("Solver", solvers, document.set_solver, tip)
        for index, solver in enumerate(SOLVERS.values()):
            self.solver.setItemData(index, tooltip(solver.about), Qt.ItemDataRole.ToolTipRole)
        self.rules = Choice("Rules", PRESET_NAMES | {"custom": "Custom…"})
        self.rules.activated.connect(self._choose_rules)
        choices = box(row(captioned("Solver", self.solver), captioned("Rules", self.rules)))
        sentence = column(None, *self._lines, None, spacing=1)
        layout = row(self._symbol, (self.slider, 1), self.number, sentence, choices, spacing=14)
        layout.setContentsMargins(12, 7, 14, 9)
        with_role(self, "card").setLayout(layout)
        if presenting:
            choices.hide()
            self._symbol.setFixedWidth(48)
            self._symbol.setStyleSheet("font-size: 40px")
        else:
            self.slider.setObjectName("alpha-slider")
            self.solver.setObjectName("solver-choice")

        self.slider.valueChanged.connect(self._slid)
        self.number.valueChanged.connect(document.set_parameter)
        document.parameter_changed.connect(self._show_parameter)
        document.settings_changed.connect(self._show_settings)
        document.baseline_changed.connect(self._show_settings)
        self._show_settings()

    def _position(self, value: float) -> int:
        if self._document.rules.smoothing:
            value = (math.log10(value) - _LOW) / (_HIGH - _LOW)
        return round(STEPS * value)

    def _slid(self, position: int) -> None:
        value = position / STEPS
        if self._document.rules.smoothing:
            value = float(f"{10 ** (_LOW + value * (_HIGH - _LOW)):.3g}")
        self._document.set_parameter(value, moving=True)

    def _choose_rules(self) -> None:
        if self.rules.value == "custom":
            RulesDialog(self._document, self).open()
        else:
            self._document.set_rules(PRESETS[self.rules.value])
        self._show_settings()

    def _show_settings(self) -> None:
        document = self._document
        rules, pinned = document.rules, document.baseline
        smoothed = rules.smoothing is not None
        symbol, tip = ("ε", _EPSILON_TIP) if smoothed else ("α", _ALPHA_TIP)
        self._symbol.setText(symbol)
        self._symbol.setToolTip(tooltip(tip))
        described(self.slider, f"{symbol} slider", tip)
        described(self.number, f"{symbol} as a number", tip)
        ends = (
            ("links decide", "all pages alike")
            if smoothed
            else ("always teleport", "never teleport")
        )
        mark = None
        if pinned and pinned.rules and pinned.parameter is not None:
            alike = (pinned.rules.smoothing is not None) == smoothed
            mark = (
                (self._position(pinned.parameter), f"pinned {pinned.parameter:g}")
                if alike
                else None
            )
        self.slider.set_captions(ends, mark)
        with QSignalBlocker(self.number):
            self.number.set_span(*(SMOOTHING_RANGE if smoothed else (0, 1)), logarithmic=smoothed)
        self.solver.set_value(document.solver)
        self.rules.set_value(rules.preset or "custom")
        described(self.rules, "Rules", "In force: " + "; ".join(rules.describe()) + ".")
        self._show_parameter()

    def _show_parameter(self) -> None:
        value = self._document.parameter
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.slider.setValue(self._position(value))
            self.number.setValue(value)
        if self._document.rules.smoothing:
            lines = f"Adds {value:g} to every entry", "of the adjacency matrix"
        else:
            lines = (
                f"Follows a link {100 * value:.4g}% of the time,",
                f"teleports {100 - 100 * value:.4g}%",
            )
        for line, text in zip(self._lines, lines, strict=True):
            line.setText(text)
