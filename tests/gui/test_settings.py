"""What is remembered between starts."""

import json

from PySide6.QtCore import QSettings

from eigensurf.gui.opening.recent import recent
from eigensurf.gui.settings import finish_storing, setting, settings_folder, store_setting
from eigensurf.gui.window import Window


def stored():
    finish_storing()
    return json.loads((settings_folder() / "settings.json").read_text())


def test_the_last_value_is_read_at_once_and_then_stored():
    for k in range(30):
        store_setting("folder", f"/Übung, {k}")
        assert setting("folder") == f"/Übung, {k}"
    assert stored() == {"folder": "/Übung, 29"}


def test_what_another_window_stored_is_kept():
    store_setting("hints", "1")
    (settings_folder() / "settings.json").write_text(json.dumps(stored() | {"theme": "dark"}))
    store_setting("hints", "2")
    assert stored() == {"hints": "2", "theme": "dark"}


def test_settings_that_cannot_be_written_last_for_now(tmp_path):
    (tmp_path / "settings").write_text("A file, where the folder should be.")
    store_setting("theme", "dark")
    finish_storing()
    assert setting("theme") == "dark"


def test_a_damaged_file_is_replaced():
    settings_folder().mkdir(parents=True)
    (settings_folder() / "settings.json").write_text("[1, ")
    assert setting("theme", "system") == "system"
    store_setting("theme", "dark")
    assert stored() == {"theme": "dark"}


def test_the_settings_of_the_first_release_carry_over(window, qtbot, tmp_path):
    window.resize(window.width(), 640)
    links = tmp_path / "Übung, 1.csv"
    entry = {"links": str(links), "pages": None, "keywords": None, "choices": {}, "more_pages": []}
    old = {"theme": "dark", "hints": 2, "folder": "/a, b", "recent": json.dumps([entry, entry])}
    ini = QSettings(str(tmp_path / "old.ini"), QSettings.Format.IniFormat)
    for key, value in (old | {"geometry": window.saveGeometry()}).items():
        ini.setValue(key, value)
    ini.sync()
    settings_folder().mkdir(parents=True, exist_ok=True)
    (tmp_path / "old.ini").rename(settings_folder() / "Eigensurf.ini")

    store_setting("hints", "3")
    assert stored().keys() == {*old, "geometry"}
    (settings_folder() / "Eigensurf.ini").unlink()
    again = Window()
    qtbot.addWidget(again)
    assert (setting("theme"), setting("folder"), again.height()) == ("dark", "/a, b", 640)
    assert [request.paths for request in recent()] == [[links], [links]]
