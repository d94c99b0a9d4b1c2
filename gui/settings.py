"""What is remembered between starts."""

from pathlib import Path

from PySide6.QtCore import QSettings


def settings() -> QSettings:
    return QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Eigensurf", "Eigensurf"
    )


def store_setting(key: str, value: object) -> None:
    """Write a value to disk now. On a busy disk that takes a while, so it suits a worker."""
    stored = settings()
    stored.setValue(key, value)
    stored.sync()


def settings_folder() -> Path:
    return Path(settings().fileName()).parent
