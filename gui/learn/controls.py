"""The controls that the labs share: a form of inputs, a list of features and a player."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QSlider,
    QWidget,
)

from ...engine.learn.features import Feature
from ..widgets.basics import Choice, ElidedLabel, button, column, described, label, row, tooltip
from ..widgets.slider import NumberBox

_AUTOMATIC = "automatic"
_STEP_MS = 70


class Number(NumberBox):
    """A number box. Where it is `optional`, 0 or nothing typed stands for “automatic”."""

    def __init__(
        self, value: float, low: float, high: float, step: float = 1, optional: bool = False
    ) -> None:
        self._optional = optional
        super().__init__()
        self.setDecimals(0 if isinstance(step, int) else 50)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setValue(value)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft)

    @property
    def whole(self) -> int:
        return round(self.value())

    def set_quietly(self, value: float) -> None:
        with QSignalBlocker(self):
            self.setValue(value)

    def textFromValue(self, value: float, /) -> str:
        return _AUTOMATIC if self._optional and not value else f"{value:.9g}"

    def valueFromText(self, text: str, /) -> float:
        return super().valueFromText(self._plain(text))

    def validate(self, text: str, position: int, /) -> tuple[QValidator.State, str, int]:
        return super().validate(self._plain(text), position)[0], text, position

    def _plain(self, text: str) -> str:
        if self._optional and _AUTOMATIC.startswith(text.strip().lower()):
            return "0"
        return text.replace(",", "") if self.decimals() == 0 else text  # 1,000 passes


class FeatureList(QListWidget):
    """Features to tick. A click or the space bar ticks all those that are highlighted."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        described(self, "Features")
        self._features: list[Feature] = []
        self.setMinimumHeight(82)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self._ticked)

    def sizeHint(self) -> QSize:
        return QSize(120, 82)

    @property
    def value(self) -> list[Feature]:
        states = (self.item(k).checkState() for k in range(self.count()))
        pairs = zip(self._features, states, strict=True)
        return [feature for feature, state in pairs if state == Qt.CheckState.Checked]

    def offer(self, features: Sequence[Feature], ticked: Collection[Feature]) -> None:
        ticked = set(ticked)
        with QSignalBlocker(self):
            if list(features) != self._features:
                self._features = list(features)
                self.clear()
                for feature in features:
                    QListWidgetItem(feature.label, self).setToolTip(tooltip(feature.about))
            for k, feature in enumerate(features):
                self.item(k).setCheckState(Qt.CheckState(2 * (feature in ticked)))

    def _ticked(self, item: QListWidgetItem) -> None:
        if item.isSelected():
            with QSignalBlocker(self):
                for other in self.selectedItems():
                    other.setCheckState(item.checkState())
        self.changed.emit()


class Form(QWidget):
    """A lab's inputs, top to bottom. `changed` is called when the user has changed one."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self._changed = changed
        self._column = column(spacing=6)
        self._rows: QFormLayout | None = None
        self.setLayout(self._column)

    def choice(
        self,
        name: str,
        tip: str,
        options: Mapping[Any, str] | Iterable[str] = (),
        first: Callable[[], object] | None = None,
    ) -> Choice:
        """`first` hears of a pick before `changed` does."""

        def picked(value: object) -> None:
            if first:
                first()
            self._changed()

        return self.named(Choice(name, options, picked), name, tip)

    def number(
        self,
        name: str,
        tip: str,
        value: float,
        span: tuple[float, float],
        step: float = 1,
        optional: bool = False,
    ) -> Number:
        """A whole number, unless `step` is a float."""
        box = Number(value, *span, step, optional)
        box.valueChanged.connect(lambda: self._changed())
        return self.named(box, name, tip)

    def seed(self, what: str) -> Number:
        return self.number("Seed", f"Another seed draws {what} anew.", 0, (0, 999_999))

    def ticks(self, tips: Mapping[str, str]) -> list[QCheckBox]:
        boxes = [described(QCheckBox(name), name, tip) for name, tip in tips.items()]
        for box in boxes:
            box.clicked.connect(lambda: self._changed())
        self._rows = None
        self._column.addLayout(row(*boxes, None, spacing=14))
        return boxes

    def features(self) -> FeatureList:
        features = FeatureList()
        features.changed.connect(self._changed)
        self.add(label("Features", "muted", tip="What the lab may know of each page."))
        self.add(features, stretch=1)
        return features

    def named(self, widget: Any, name: str, tip: str) -> Any:
        if self._rows is None:
            self._rows = QFormLayout(verticalSpacing=5, horizontalSpacing=8)
            self._column.addLayout(self._rows)
        caption = label(name, "muted", tip=tip)
        caption.setMinimumWidth(82)
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._rows.addRow(caption, described(widget, name, tip))
        return widget

    def add(self, widget: QWidget, stretch: int = 0) -> None:
        self._rows = None
        self._column.addWidget(widget, stretch)


class Player(QWidget):
    """Steps through a finished run. `moved` gives the number of the step to show."""

    moved = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.play = button("Play", self.toggle, "Replay the run, or pause it.")
        self.play.setMinimumWidth(68)
        self.step = button("Step", self._step, "Show the next step; after the last, the first.")
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Step of the run")
        self.caption = ElidedLabel(role="muted")
        self.caption.setFixedWidth(180)
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._advance)
        self.slider.valueChanged.connect(self.moved)
        self.slider.actionTriggered.connect(lambda: self.stop())
        self.setLayout(row(self.play, self.step, (self.slider, 1), self.caption))

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def load(self, steps: int) -> None:
        """Stand at the last of so many steps."""
        self.stop()
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, steps - 1)
            self.slider.setValue(steps - 1)
        self.moved.emit(steps - 1)

    def toggle(self) -> None:
        if self.playing:
            self.stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self.play.setText("Pause")
        self._timer.start(max(_STEP_MS, 2_500 // max(self.slider.maximum(), 8)))

    def stop(self) -> None:
        self._timer.stop()
        self.play.setText("Play")

    def hideEvent(self, event: QHideEvent, /) -> None:
        self.stop()

    def _step(self) -> None:
        self.stop()
        self.slider.setValue((self.slider.value() + 1) % (self.slider.maximum() + 1))

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self.stop()
