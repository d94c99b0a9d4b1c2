"""Small widgets and layouts in the product's style. Every text given to them stays text."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

GAP = 10
"""The space between cards."""
STRETCH = None
type Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, one with its stretch factor, or `STRETCH` for empty space."""


def with_role[W: QWidget](widget: W, role: str) -> W:
    """Give a widget one of the looks in resources/style.qss."""
    if widget.property("role") != role:
        restyle = widget.property("role") is not None
        widget.setProperty("role", role)
        if restyle:
            widget.style().polish(widget)
    return widget


def tooltip(text: str) -> str:
    """Plain text as a tooltip that wraps, and in which `<b>` stays `<b>`."""
    lines = escape(text).replace("\n", "<br>")
    return f"<qt>{lines}</qt>" if text else ""


def menu_text(text: str) -> str:
    """Plain text for a menu entry, tab or button, where `&` would mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def described[W: QWidget](widget: W, name: str, tip: str = "") -> W:
    """Give a widget its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False, tip: str = "") -> QLabel:
    """Roles: title, heading, muted, caption, problem."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setToolTip(tooltip(tip))
    return with_role(result, role)


class ElidedLabel(QLabel):
    """One line that ends in … rather than widen the window."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        with_role(self, role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent, /) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def button(
    text: str,
    action: Callable[[], object] | None = None,
    tip: str = "",
    *,
    role: str = "",
    checkable: bool = False,
) -> QPushButton:
    """Roles: primary, link."""
    result = QPushButton(menu_text(text))
    result.setCheckable(checkable)
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        result.clicked.connect(lambda: action())
    return described(with_role(result, role), text, tip)


class Choice(QComboBox):
    """A drop-down list of values with labels. `changed` hears only what the user picks."""

    def __init__(
        self,
        name: str,
        options: Mapping[Any, str] | Iterable[str] = (),
        changed: Callable[[Any], object] | None = None,
        tip: str = "",
    ) -> None:
        super().__init__()
        described(self, name, tip)
        self._values: list[Any] = []
        self.set_options(options)
        if changed:
            self.currentIndexChanged.connect(lambda: changed(self.value))

    def let_shrink(self) -> None:
        """Take what room there is, and not that of the longest option."""
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)

    def set_options(self, options: Mapping[Any, str] | Iterable[str]) -> None:
        """Replace the options, keeping the value where it is still one of them."""
        labels = options if isinstance(options, Mapping) else {text: text for text in options}
        before = self.value
        with QSignalBlocker(self):
            self.clear()
            self._values = list(labels)
            for value, text in labels.items():
                self.addItem(text, value if isinstance(value, str) else None)
        self.set_value(before)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_value(self, value: Any) -> None:
        if value in self._values:
            with QSignalBlocker(self):
                self.setCurrentIndex(self._values.index(value))


def tab_bar(name: str, tips: Mapping[str, str]) -> QTabBar:
    """A tab for each key, with its tooltip."""
    result = described(QTabBar(expanding=False, usesScrollButtons=False), name)
    for title, tip in tips.items():
        result.setTabToolTip(result.addTab(title), tooltip(tip))
    return result


def tab_through(*parts: QWidget) -> None:
    """Let the Tab key visit the controls of these parts in turn, whenever each was made."""
    stops = [
        widget
        for part in parts
        for widget in (part, *part.findChildren(QWidget))
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not widget.focusProxy()
        and widget.window() is part.window()
    ]
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


def _fill[L: QBoxLayout](layout: L, items: Iterable[Item], spacing: int, margin: int) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margin)


def captioned(caption: str, widget: QWidget) -> QVBoxLayout:
    """A control under a small caption."""
    above = label(caption, "caption")
    above.setToolTip(widget.toolTip())
    widget.setAccessibleName(widget.accessibleName() or caption)
    return column(above, widget, spacing=2)


def box(layout: QLayout) -> QWidget:
    """A layout as a widget, to hide it or put it in a tab."""
    result = QWidget()
    result.setLayout(layout)
    return result


def card(*items: Item, spacing: int = 8, margin: int = 12) -> QFrame:
    """A column of items on a rounded panel."""
    result = with_role(QFrame(), "card")
    result.setLayout(column(*items, spacing=spacing, margin=margin))
    return result


def stacked(*widgets: QWidget) -> QStackedWidget:
    """Widgets of which one shows at a time."""
    result = QStackedWidget()
    for widget in widgets:
        result.addWidget(widget)
    return result


def rule() -> QFrame:
    """A thin dividing line."""
    return with_role(QFrame(), "rule")


def scrolling(widget: QWidget) -> QScrollArea:
    result = QScrollArea(widgetResizable=True)
    result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    result.setWidget(widget)
    return result


def split(*parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Cards with a handle between them, each with its share of the space."""
    result = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    result.setHandleWidth(GAP)
    result.setChildrenCollapsible(False)
    for widget, _ in parts:
        result.addWidget(widget)
    total = sum(share for _, share in parts)
    result.setSizes([10_000 * share // total for _, share in parts])
    return result
