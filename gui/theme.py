"""Light and dark: colours by token, the font and the style sheet."""

from dataclasses import asdict
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from ..engine.picture.palette import DARK, LIGHT, Palette

RESOURCES = Path(str(files("eigensurf.resources")))
THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}

_ROLES = {
    "Window": "window",
    "WindowText": "text",
    "Base": "card",
    "AlternateBase": "hover",
    "Text": "text",
    "Button": "card",
    "ButtonText": "text",
    "Highlight": "accent",
    "HighlightedText": "on_accent",
    "Accent": "accent",
    "Link": "accent",
    "PlaceholderText": "faint",
    "ToolTipBase": "card",
    "ToolTipText": "text",
}


class Theme(QObject):
    """The application's look. Views that paint connect a method of theirs to `changed`."""

    changed = Signal()

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self._app = app
        self.name = "system"
        self.palette: Palette = LIGHT
        for face in (RESOURCES / "fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(face))
        app.setStyle("Fusion")
        app.setFont(font())
        app.styleHints().colorSchemeChanged.connect(lambda: self.choose(self.name))

    def choose(self, name: str) -> None:
        """Switch to one of `THEMES`."""
        self.name = name
        system_is_dark = self._app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        palette = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
        if palette is self.palette and self._app.styleSheet():
            return
        self.palette = palette
        roles = QPalette(QColor(palette.card), QColor(palette.window))
        for role, token in _ROLES.items():
            roles.setColor(QPalette.ColorRole[role], QColor(getattr(palette, token)))
        for role in ("Text", "WindowText", "ButtonText"):
            roles.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], palette.faint)
        self._app.setPalette(roles)
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        icons = (RESOURCES / "icons").as_posix()
        self._app.setStyleSheet(sheet.substitute(asdict(palette), icons=icons))
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme(cast(QApplication, QApplication.instance()))


def colour(token: str | int, opacity: float = 1.0) -> QColor:
    """The present colour of a `Palette` token, or of category number `token`."""
    palette = theme().palette
    series = palette.series
    name = getattr(palette, token) if isinstance(token, str) else series[token % len(series)]
    return shared_colour(name, opacity)


@lru_cache(maxsize=1024)
def shared_colour(name: str, opacity: float = 1.0) -> QColor:
    """The colour `#rrggbb`, made once: do not change it."""
    result = QColor(name)
    result.setAlphaF(opacity)
    return result


def font(pixels: int = 13, bold: bool = False) -> QFont:
    """The product's font."""
    result = QFont("Inter")
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


def number_font(pixels: int = 13, bold: bool = False) -> QFont:
    """`font` with digits of one width, so that columns align and changing numbers stand still."""
    result = font(pixels, bold)
    result.setFeature(QFont.Tag("tnum"), 1)
    return result
