"""What a view passes to the object that handles the mouse and the keyboard."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent


@dataclass(frozen=True)
class Pointer:
    """`x` and `y` are layout coordinates. `link` (source row, target row) is None over a page."""

    x: float
    y: float
    screen: QPointF
    """In the view's own pixels, as overlays paint."""
    desktop: QPoint
    """Where to open a menu."""
    page: int | None
    link: tuple[int, int] | None
    button: Qt.MouseButton
    """The button that was pressed or released."""
    buttons: Qt.MouseButton
    """The buttons that are down."""
    modifiers: Qt.KeyboardModifier


class Tool:
    """Override what you need. A method returns True to keep the event from the view's own use."""

    def press(self, pointer: Pointer) -> bool:
        return False

    def move(self, pointer: Pointer) -> bool:
        """Also called with no button down."""
        return False

    def release(self, pointer: Pointer) -> bool:
        return False

    def double_click(self, pointer: Pointer) -> bool:
        return False

    def context(self, pointer: Pointer) -> bool:
        """A right click, or the menu key on the current page."""
        return False

    def key(self, event: QKeyEvent) -> bool:
        return False
