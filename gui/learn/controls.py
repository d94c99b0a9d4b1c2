"""The controls that the labs share: a form of inputs, a list of features and a player."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QWidget,
)

from ...engine.learn.features import Feature
from ..widgets.basics import Choice, ElidedLabel, button, column, described, label, row, tooltip
from ..widgets.inputs import seed_box, tick_box, whole_number
from ..widgets.slider import NumberBox

_AUTOMATIC = "automatic"
_STEP_MS = 70


class Number(NumberBox):
    """A number box. Where it is `optional`, 0 or nothing typed stands for “automatic”."""

    def __init__(self, optional: bool) -> None:
        self._optional = optional
        super().__init__()
        self.setDecimals(50)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft)

    def textFromValue(self, value: float, /) -> str:
        return _AUTOMATIC if self._optional and not value else f"{value:.9g}"

    def valueFromText(self, text: str, /) -> float:
        return super().valueFromText(self._plain(text))

    def validate(self, text: str, position: int, /) -> tuple[QValidator.State, str, int]:
        return super().validate(self._plain(text), position)[0], text, position

    def _plain(self, text: str) -> str:
        return "0" if self._optional and _AUTOMATIC.startswith(text.strip().lower()) else text


def set_quietly(box: Any, value: float) -> None:
    """Set a number box without running the lab again."""
    with QSignalBlocker(box):
        box.setValue(value)


class FeatureList(QListWidget):
    """Features to tick. A click or the space bar ticks all those that are highlighted."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        described(self, "Features")
        self._features: list[Feature] = []
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self._ticked)

    def sizeHint(self) -> QSize:
        return QSize(120, 82)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    @property
    def value(self) -> list[Feature]:
        states = (self.item(k).checkState() for k in range(self.count()))
        pairs = zip(self._features, states, strict=True)
        return [feature for feature, state in pairs if state == Qt.CheckState.Checked]

    def offer(self, features: Sequence[Feature], likely: Collection[Feature], fresh: bool) -> None:
        """Keep the user's ticks. On a `fresh` web, or where none is left, tick the `likely`."""
        kept = set(self.value) & set(features)
        ticked = kept if kept and not fresh else set(likely)
        with QSignalBlocker(self):
            if list(features) != self._features:
                self._features = list(features)
                self.clear()
                for feature in features:
                    QListWidgetItem(feature.label, self).setToolTip(tooltip(feature.about))
            for k, feature in enumerate(features):
                self.item(k).setCheckState(Qt.CheckState(2 * (feature in ticked)))
        self.setMaximumHeight(len(features) * self.sizeHintForRow(0) + 6)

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
        self._column.setAlignment(Qt.AlignmentFlag.AlignTop)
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
        step: float,
        optional: bool = False,
    ) -> Number:
        box = Number(optional)
        box.setRange(*span)
        box.setSingleStep(step)
        box.setValue(value)
        box.valueChanged.connect(lambda: self._changed())
        return self.named(box, name, tip)

    def whole(
        self, name: str, tip: str, value: int, span: tuple[int, int], step: int = 1
    ) -> QSpinBox:
        box = whole_number(name, tip, span, value, self._changed)
        box.setSingleStep(step)
        return self.named(box, name, tip)

    def seed(self, what: str) -> QSpinBox:
        tip = f"Another seed draws {what} anew."
        return self.named(seed_box(tip, self._changed), "Seed", tip)

    def ticks(self, tips: Mapping[str, str]) -> list[QCheckBox]:
        boxes = [tick_box(name, tip, self._changed) for name, tip in tips.items()]
        self._column.addLayout(row(*boxes, None, spacing=14))
        return boxes

    def features(self) -> FeatureList:
        features = FeatureList()
        features.changed.connect(self._changed)
        self.add(_caption("Features", "What the lab may know of each page."))
        self.add(features, stretch=1)
        return features

    def named(self, widget: Any, name: str, tip: str) -> Any:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._column.addLayout(row(_caption(name, tip), (described(widget, name, tip), 1)))
        return widget

    def add(self, widget: QWidget, stretch: int = 0) -> None:
        self._column.addWidget(widget, stretch)


def _caption(name: str, tip: str) -> QWidget:
    caption = label(name, "muted", tip=tip)
    caption.setMinimumWidth(82)
    caption.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return caption


class Player(QWidget):
    """Steps through a run. `moved` gives the number of the step to show."""

    moved = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.play = button("Play", self.toggle, "Replay the run, or pause it.")
        self.play.setMinimumWidth(68)
        self.step = button("Step", self._step, "Show the next step; after the last, the first.")
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Step of the run")
        self.caption = ElidedLabel(role="muted")
        self.caption.setFixedWidth(180)
        self._timer = QTimer(self)
        self._growing = False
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
        self._set(steps, steps - 1, growing=False)

    def begin(self) -> None:
        """Play a run from its first step while it is still going on."""
        self._set(1, 0, growing=True)
        self._start(_STEP_MS)

    def extend(self, steps: int, growing: bool) -> None:
        """The run that was begun has so many steps by now."""
        self._set(steps, self.slider.value(), growing)

    def toggle(self) -> None:
        if self.playing:
            self.stop()
            return
        if self._at_end():
            self.slider.setValue(0)
        self._start(max(_STEP_MS, 2_500 // max(self.slider.maximum(), 8)))

    def stop(self) -> None:
        self._timer.stop()
        self.play.setText("Play")

    def hideEvent(self, event: QHideEvent, /) -> None:
        self.stop()

    def _set(self, steps: int, step: int, growing: bool) -> None:
        self._growing = growing
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, steps - 1)
            self.slider.setValue(step)
        self.moved.emit(step)

    def _start(self, interval: int) -> None:
        self.play.setText("Pause")
        self._timer.start(interval)

    def _at_end(self) -> bool:
        return self.slider.value() == self.slider.maximum() and not self._growing

    def _step(self) -> None:
        self.stop()
        self.slider.setValue((self.slider.value() + 1) % (self.slider.maximum() + 1))

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self._at_end():
            self.stop()
