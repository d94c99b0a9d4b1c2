"""What is remembered between starts."""

from pathlib import Path

from PySide6.QtCore import QSettings


def settings() -> QSettings:
    return QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Eigensurf", "Eigensurf"
    )


def settings_folder() -> Path:
    return Path(settings().fileName()).parent
