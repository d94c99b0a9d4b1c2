"""Asking for files, starting in the folder used last."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ..settings import setting, store_setting


def _folder() -> Path:
    return Path(setting("folder", str(Path.home())))


def _remember(chosen: str) -> Path | None:
    if not chosen:
        return None
    store_setting("folder", str(Path(chosen).parent))
    return Path(chosen)


def ask_file(parent: QWidget, title: str) -> Path | None:
    return _remember(QFileDialog.getOpenFileName(parent, title, str(_folder()))[0])


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _remember(QFileDialog.getExistingDirectory(parent, title, str(_folder())))


def ask_save_path(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """Where to write. `kinds` maps suffixes to labels; the answer ends in one of them."""
    filters = {f"{label} (*{suffix})": suffix for suffix, label in kinds.items()}
    first = next(iter(kinds))
    # Where the user picks another kind, a suffix in the proposed name would outvote the choice.
    proposal = _folder() / (re.sub(r'[\\/:*?"<>|]', " ", name) + first * (len(kinds) == 1))
    chosen, picked = QFileDialog.getSaveFileName(parent, title, str(proposal), ";;".join(filters))
    path = _remember(chosen)
    if path is None or path.suffix.lower() in kinds:
        return path
    path = path.with_name(path.name + filters.get(picked, first))
    if path.exists():
        answer = QMessageBox.question(parent, title, f"“{path.name}” exists already. Replace it?")
        return path if answer == QMessageBox.StandardButton.Yes else None
    return path
