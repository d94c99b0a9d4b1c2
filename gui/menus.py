"""Builds the menu bar from the table of commands and the lists of examples, files and themes."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from ..engine.examples import examples
from .commands import MENUS, Command
from .opening.recent import recent, store
from .settings import store_setting
from .theme import THEMES, theme
from .widgets.basics import menu_text, tooltip
lazy from .window import Window


class Menus:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.menus: dict[str, QMenu] = {}
        self.actions: dict[str, QAction] = {}
        self._commands: dict[QAction, Command] = {}
        for name in MENUS:
            if "&" in name:
                window.menuBar().addMenu(self._menu(name))
        self.menus["Open recent"].aboutToShow.connect(self._fill_recent)
        self.menus["Theme"].aboutToShow.connect(self._fill_themes)
        self._fill_examples()

    def _menu(self, name: str) -> QMenu:
        menu = self.menus[name.replace("&", "")] = QMenu(name, self._window)
        menu.setToolTipsVisible(True)
        # Entries are greyed only while their menu is open, so that no shortcut is left disabled.
        menu.aboutToShow.connect(lambda: self._enable(menu, checked=True))
        menu.aboutToHide.connect(lambda: self._enable(menu, checked=False))
        for entry in MENUS.get(name, ()):
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, str):
                menu.addMenu(self._menu(entry))
            else:
                action = menu.addAction(entry.text, lambda entry=entry: self._run(entry))
                action.setShortcuts(QKeySequence.listFromString(entry.keys))
                self.actions[entry.text], self._commands[action] = action, entry
        return menu

    def _run(self, command: Command) -> None:
        if command.enabled(self._window):
            command.run(self._window)

    def _enable(self, menu: QMenu, checked: bool) -> None:
        for action, command in self._commands.items():
            if action.parent() is menu:
                action.setEnabled(not checked or bool(command.enabled(self._window)))
        history = self._window.document.history
        for verb, edits in (("Undo", history.undos), ("Redo", history.redos)):
            self.actions[verb].setText(menu_text(f"{verb}: {edits[-1].label}" if edits else verb))

    def _fill_examples(self) -> None:
        menu, opener = self.menus["Examples"], self._window.opener
        gallery = menu.actions()
        for group in dict.fromkeys(example.group for example in examples().values()):
            if menu.actions() != gallery:
                menu.addAction(group).setEnabled(False)
            for example in examples().values():
                if example.group == group:
                    action = menu.addAction(
                        menu_text(example.title),
                        lambda example=example: opener.open_source(example, example.workspace),
                    )
                    action.setToolTip(tooltip(example.origin))
            menu.addSeparator()
        menu.addActions(gallery)  # Which moves it to the end.

    def _fill_recent(self) -> None:
        menu, requests = self.menus["Open recent"], recent()
        menu.clear()
        for request in requests:
            text = menu_text(" + ".join(path.name for path in request.paths))
            action = menu.addAction(text, lambda request=request: self._window.opener.open(request))
            action.setToolTip(tooltip(str(request.paths[0].parent)))
        menu.addSeparator()
        menu.addAction("Clear the list", lambda: store([])).setEnabled(bool(requests))

    def _fill_themes(self) -> None:
        def choose(name: str) -> None:
            store_setting("theme", name)
            theme().choose(name)

        menu = self.menus["Theme"]
        menu.clear()
        for name, text in THEMES.items():
            action = menu.addAction(text, lambda name=name: choose(name))
            action.setCheckable(True)
            action.setChecked(name == theme().name)
