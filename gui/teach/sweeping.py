"""The button that sweeps the slider from one end to the other."""

from PySide6.QtCore import QVariantAnimation
from PySide6.QtGui import QHideEvent

from ...engine.teach.sweep import parameter_at
from ..document import Document
from .tab import PlayButton

SWEEP_MS = 8_000


class SweepButton(PlayButton):
    """It goes on from a pause. Once the slider has been moved, it starts afresh."""

    def __init__(self, document: Document, text: str = "Sweep") -> None:
        super().__init__(text, "Move the slider from one end to the other, and watch.")
        self._document = document
        self._sent: float | None = None
        self._run = QVariantAnimation(self, duration=SWEEP_MS, startValue=0.0, endValue=1.0)
        self._run.valueChanged.connect(self._advance)
        self._run.finished.connect(self._stop)
        self.toggled.connect(self._play)
        document.parameter_changed.connect(self._moved)
        document.opened.connect(self._stop)

    def hideEvent(self, event: QHideEvent, /) -> None:
        super().hideEvent(event)
        self.setChecked(False)

    def _play(self, playing: bool) -> None:
        if playing and self._run.state() == QVariantAnimation.State.Paused:
            self._run.resume()
        elif playing:
            self._run.start()
        elif self._run.state() == QVariantAnimation.State.Running:
            self._run.pause()

    def _advance(self, share: float) -> None:
        self._sent = parameter_at(share, self._document.rules.smoothing is not None)
        self._document.set_parameter(self._sent, moving=True)

    def _moved(self) -> None:
        if self._document.parameter != self._sent:
            self._stop()

    def _stop(self) -> None:
        self._run.stop()
        self.setChecked(False)
