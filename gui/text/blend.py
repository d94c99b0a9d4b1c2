"""The slider between relevance and PageRank."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from ..widgets.basics import described, label, row

_STEPS = 20
SHARES = [step / _STEPS for step in range(_STEPS + 1)]


class BlendSlider(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        tip = "PageRank’s share in the blend. The rest goes to relevance."
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "PageRank’s share", tip)
        self.slider.setRange(0, _STEPS)
        self.slider.setPageStep(2)
        self._words = label(role="caption")
        self._words.setFixedWidth(100)
        self.setLayout(row((self.slider, 1), self._words))
        self.slider.valueChanged.connect(self._moved)
        self.set_share(0.5)

    @property
    def share(self) -> float:
        """One of `SHARES`."""
        return SHARES[self.slider.value()]

    def set_share(self, share: float) -> None:
        self.slider.setValue(round(share * _STEPS))

    def _moved(self) -> None:
        self._words.setText(f"{self.share:.0%} PageRank")
        self.changed.emit()
