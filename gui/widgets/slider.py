"""The wide slider with captions, and the number box beside it."""

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QSlider

from ..theme import colour, font

STEPS = 1000


class WideSlider(QSlider):
    """From 0 to `STEPS`. The handle goes to the pointer. Arrows step by 1, or 10 with Shift."""

    def __init__(self, type_size: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._font = font(type_size)
        self._radius = type_size * 0.85
        self._inset = self._radius + 4
        self._ends = ("", "")
        self._mark: tuple[int, str] | None = None
        self._pointed: int | None = None
        self._pace = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._pace.timeout.connect(self._follow_pointer)
        self.setRange(0, STEPS)
        self.setPageStep(50)
        self.setMinimumWidth(220)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setStyleSheet(
            f"QSlider {{ min-height: {round(2 * self._inset + 1.6 * type_size)}px }}"
        )

    def set_captions(self, ends: tuple[str, str], mark: tuple[int, str] | None) -> None:
        """The words under the two ends, and a marked position with its words."""
        self._ends, self._mark = ends, mark
        self.update()

    def point(self, position: int) -> QPointF:
        span = self.width() - 2 * self._inset
        return QPointF(self._inset + span * position / STEPS, self._inset)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        start, handle, end = self.point(0), self.point(self.value()), self.point(STEPS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for token, stop in (("track", end), ("accent", handle)):
                pen = QPen(colour(token), self._radius * 0.6, c=Qt.PenCapStyle.RoundCap)
                painter.setPen(pen)
                painter.drawLine(start, stop)
            self._paint_captions(painter)
            painter.setPen(Qt.PenStyle.NoPen)
            if self._mark:
                painter.setBrush(colour("text"))
                painter.drawEllipse(
                    self.point(self._mark[0]), self._radius / 2.5, self._radius / 2.5
                )
            if self.hasFocus():
                painter.setBrush(colour("accent", 0.2))
                painter.drawEllipse(handle, self._inset, self._inset)
            painter.setPen(QPen(colour("accent"), self._radius / 4))
            painter.setBrush(colour("card"))
            painter.drawEllipse(handle, self._radius - 1, self._radius - 1)

    def _paint_captions(self, painter: QPainter) -> None:
        painter.setFont(self._font)
        painter.setPen(colour("muted"))
        metrics, top = painter.fontMetrics(), 2 * self._inset + 1
        captions = [(0, self._ends[0]), (STEPS, self._ends[1])]
        taken = QRectF()
        for position, text in [self._mark, *captions] if self._mark else captions:
            width = metrics.horizontalAdvance(text) + 1
            left = self.point(position).x() - width / 2
            left = min(max(left, self._inset - 3), self.width() - self._inset + 3 - width)
            place = QRectF(left, top, width, metrics.height())
            if not place.intersects(taken):
                painter.drawText(place, text)
                taken = taken if taken.isValid() else place.adjusted(-6, 0, 6, 0)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self._inset) / (self.width() - 2 * self._inset)
            self._pointed = round(STEPS * share)
            if not self._pace.isActive():
                self._pace.start(int(1000 / max(self.screen().refreshRate(), 60)))
                self._follow_pointer()

    def _follow_pointer(self) -> None:
        """A mouse reports up to 1,000 times a second: far more often than a screen can show."""
        position, self._pointed = self._pointed, None
        if position is None:
            self._pace.stop()
        else:
            self.setSliderPosition(position)

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        self._follow_pointer()
        self._pace.stop()
        self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        self.setSingleStep(10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        super().keyPressEvent(event)


class NumberBox(QDoubleSpinBox):
    """Takes `0.85`, `0,85`, `85%`, `17/20` or `1e-3`, whatever the system's language."""

    def __init__(self) -> None:
        self._logarithmic = False
        super().__init__()
        self.setButtonSymbols(self.ButtonSymbols.NoButtons)
        self.setDecimals(12)
        self.setSingleStep(1 / STEPS)
        self.setKeyboardTracking(False)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def set_span(self, low: float, high: float, logarithmic: bool) -> None:
        self._logarithmic = logarithmic
        self.setRange(low, high)

    def stepBy(self, steps: int, /) -> None:
        if self._logarithmic:
            self.setValue(float(f"{self.value() * 10 ** (steps / 10):.3g}"))
        else:
            super().stepBy(steps)

    def textFromValue(self, value: float, /) -> str:
        plain = not self._logarithmic and round(value, 3) == value
        return f"{value:.3f}" if plain else f"{value:.10g}"

    def valueFromText(self, text: str, /) -> float:
        number = typed_number(text)
        return self.value() if number is None else number

    def validate(self, text: str, position: int, /) -> tuple[QValidator.State, str, int]:
        number = typed_number(text)
        fits = number is not None and self.minimum() <= number <= self.maximum()
        return (
            QValidator.State.Acceptable if fits else QValidator.State.Intermediate,
            text,
            position,
        )

    def fixup(self, text: str, /) -> str:
        return text


def typed_number(text: str) -> float | None:
    above, _, below = text.replace(",", ".").replace("%", "/100").partition("/")
    try:
        return float(above) / float(below or 1)
    except ValueError, ZeroDivisionError:
        return None
