"""Small inputs with a name, a tooltip and one callback."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QSpinBox

from .basics import described

type Changed = Callable[[], object] | None


def whole_number(
    name: str, tip: str, span: tuple[int, int], value: int, changed: Changed = None
) -> QSpinBox:
    """`changed` hears a number once it has been typed in full."""
    result = described(QSpinBox(), name, tip)
    result.setKeyboardTracking(False)
    result.setGroupSeparatorShown(True)
    result.setRange(*span)
    result.setValue(value)
    result.setMinimumWidth(56)
    if changed:
        result.valueChanged.connect(lambda: changed())
    return result


def seed_box(tip: str, changed: Changed = None, value: int = 0) -> QSpinBox:
    result = whole_number("Seed", tip, (0, 10**9), value, changed)
    result.setGroupSeparatorShown(False)
    return result


def tick_box(name: str, tip: str, changed: Changed = None) -> QCheckBox:
    result = described(QCheckBox(name), name, tip)
    if changed:
        result.toggled.connect(lambda: changed())
    return result
