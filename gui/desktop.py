"""Handing a file to the program that the desktop has for it."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

_LIBRARIES = "LD_LIBRARY_PATH"


def show_file(path: Path) -> None:
    # A Linux bundle points this variable at its own libraries, which would break the viewer.
    own = os.environ.get(_LIBRARIES) if getattr(sys, "frozen", False) else None
    if own:
        os.environ[_LIBRARIES] = os.environ.get(f"{_LIBRARIES}_ORIG", "")
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
    if own:
        os.environ[_LIBRARIES] = own
