"""What is remembered between starts: a few texts, in `settings.json`.

QSettings only says where: it would hold the GIL while the disk syncs, and so stall the window.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from ..engine.errors import FileError
from ..engine.files import replacing

_writer = ThreadPoolExecutor(1, thread_name_prefix="eigensurf-settings")
_unwritten: list[tuple[Path, str, str]] = []


def _ini() -> QSettings:
    return QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Eigensurf", "Eigensurf"
    )


def settings_folder() -> Path:
    return Path(_ini().fileName()).parent


def setting(key: str, default: str = "") -> str:
    path = settings_folder() / "settings.json"
    newer = {name: text for file, name, text in _unwritten.copy() if file == path}
    return str((_read(path) | newer).get(key, default))


def store_setting(key: str, text: str) -> None:
    """Returns at once. The file is read again first, since another window may have changed it."""
    path = settings_folder() / "settings.json"

    def write() -> None:
        with suppress(OSError, FileError):  # Then they last until the program ends.
            changes = [change for change in _unwritten.copy() if change[0] == path]
            stored = _read(path) | {name: text for _, name, text in changes}
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as temporary:
                temporary.write_text(json.dumps(stored, indent=1))
            for change in changes:
                _unwritten.remove(change)

    _unwritten.append((path, key, text))
    _writer.submit(write)


def finish_storing() -> None:
    _writer.submit(lambda: None).result()


def _read(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except OSError, ValueError, TypeError:
        return _of_first_release(path.with_name("Eigensurf.ini"))


def _of_first_release(path: Path) -> dict[str, str]:
    ini = QSettings(str(path), QSettings.Format.IniFormat)
    values = {key: ini.value(key) for key in ini.allKeys()}
    return {
        key: value.data().hex() if isinstance(value, QByteArray) else str(value)
        for key, value in values.items()
    }
