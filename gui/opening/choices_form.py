"""The choices on how a file is read. Only those that apply to the file show."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from ...engine.files import FORMATS, SEPARATORS, Choices
from ..widgets.basics import Choice
lazy from ...engine.files import Opened

_FIELDS = {
    "format": "Format",
    "sheet": "Sheet",
    "separator": "Separator",
    "header": "First row",
    "source": "From column",
    "target": "To column",
    "weight": "Weights",
    "direction": "Matrix",
    "links": "Links",
    "listed_only": "Unlisted pages",
}
_FIXED: dict[str, dict[Any, str]] = {
    "format": {None: "Work it out"} | {name: kind.label for name, kind in FORMATS.items()},
    "separator": {None: "Work it out", **SEPARATORS},
    "header": {None: "Work it out", True: "names the columns", False: "is data"},
    "direction": {"rows": "a row lists a page’s out-links", "columns": "a column does"},
    "links": {"given": "as given", "reverse": "reversed", "undirected": "both ways"},
    "listed_only": {False: "keep them", True: "leave them out"},
}


class ChoicesForm(QWidget):
    changed = Signal()

    def __init__(self, choices: Choices) -> None:
        super().__init__()
        self.choices = choices
        self._shown: dict[str, Any] = {}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.fields = {
            key: Choice(name, _FIXED.get(key, ()), lambda value, key=key: self._choose(key, value))
            for key, name in _FIELDS.items()
        }
        for key, field in self.fields.items():
            field.setMinimumWidth(220)
            self._form.addRow(_FIELDS[key], field)
        self.show_reading(None, False)

    def show_reading(self, opened: Opened | None, has_pages: bool) -> None:
        """Show how the file was read; without `opened`, what the user has chosen so far."""
        shown, fields = opened.choices if opened else self.choices, self.fields
        if opened:
            fields["sheet"].set_options(opened.sheets)
            for key in ("source", "target"):
                fields[key].set_options(opened.columns)
            named = {name: name for name in opened.columns} or {True: "as given"}
            fields["weight"].set_options({None: "none"} | named)
        values = {key: getattr(shown, key, None) for key in fields}
        values["links"] = (
            "undirected" if shown.undirected else "reverse" if shown.reverse else "given"
        )
        if shown.unweighted:
            values["weight"] = None
        elif opened and not opened.columns and opened.web.weights is not None:
            values["weight"] = True
        applies = {
            "format": True,
            "sheet": fields["sheet"].count() > 1,
            "separator": shown.separator is not None or opened is None,
            "header": shown.header is not None or opened is None,
            "source": bool(opened.columns) if opened else shown.source is not None,
            "target": bool(opened.columns) if opened else shown.target is not None,
            "weight": fields["weight"].count() > 3 or bool(values["weight"]) or shown.unweighted,
            "direction": shown.direction is not None,
            "links": shown.direction is None,
            "listed_only": has_pages,
        }
        self._shown = values
        for key, field in fields.items():
            field.set_value(values[key])
            self._form.setRowVisible(field, applies[key])

    def _choose(self, key: str, value: Any) -> None:
        if key == "format":
            self.choices = Choices(value)
        elif key == "links":
            ways = {"reverse": value == "reverse", "undirected": value == "undirected"}
            self.choices = replace(self.choices, **ways)
        elif key == "weight":
            column = value if isinstance(value, str) else None
            self.choices = replace(self.choices, weight=column, unweighted=value is None)
        elif key in ("source", "target"):
            # Taking the other end's column swaps the two.
            other = "target" if key == "source" else "source"
            ends = {key: value, other: self.fields[other].value}
            if ends[other] == value:
                ends[other] = self._shown[key]
            self.choices = replace(self.choices, **ends)
        elif key in ("header", "separator", "sheet"):
            # The columns will have other names.
            self.choices = replace(
                self.choices, source=None, target=None, weight=None, **{key: value}
            )
        else:
            self.choices = replace(self.choices, **{key: value})
        self.changed.emit()
