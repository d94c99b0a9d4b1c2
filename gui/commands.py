"""Everything that the menus and their shortcuts do, as rows of data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QGuiApplication

from ..engine.drawing_edits import link_farm
from ..engine.network import Network
from .editing.dialogs import edit_page
from .explore.comparing import pin
from .explore.workspace import ExploreWorkspace
from .gallery import Gallery
from .help import TOPICS, Help
from .opening.exporting import export_ranking, export_web
from .rules_dialog import RulesDialog
from .state import Encoding, no_rows
from .steps.actions import check_answer, export_report, make_assignments
from .widgets.picture_export import export_picture
from .workspaces import WORKSPACES
lazy from .window import Window


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[Window], object]
    keys: str = ""
    """Shortcuts, with `; ` between them."""
    enabled: Callable[[Window], object] = lambda window: True


def _has_pages(window: Window) -> bool:
    return window.document.web.size > 0


def _has_selection(window: Window) -> bool:
    return window.document.current is not None


def _in_explore(window: Window) -> ExploreWorkspace:
    window.show_workspace("Explore")
    return window.explore


def _edit_page(window: Window) -> None:
    edit_page(window.document, window, window.document.current or 0)


def _add_link_farm(window: Window) -> None:
    document = window.document
    document.edit(link_farm(document.web, document.current or 0))


def _has_hits(window: Window) -> bool:
    hits = window.document.hits
    return hits is not None and bool(hits.any())


def _teleport_to_hits(window: Window) -> None:
    if (hits := window.document.hits) is not None:
        window.document.teleport_to(np.flatnonzero(hits))


def _present_hidden(window: Window) -> None:
    window.document.hide_scores(True)
    window.present()


def _nudge(steps: int) -> Callable[[Window], None]:
    return lambda window: window.strip.slider.setValue(window.strip.slider.value() + steps)


type Entry = Command | str | None
"""A command, the name of a submenu, or None for a line."""

MENUS: dict[str, list[Entry]] = {
    "&File": [
        Command(
            "New web", lambda w: w.opener.open_source(Network.from_links([]), "Explore"), "Ctrl+N"
        ),
        Command("Open…", lambda w: w.opener.ask(), "Ctrl+O"),
        "Open recent",
        Command(
            "Paste a web",
            lambda w: w.opener.open_mime(QGuiApplication.clipboard().mimeData()),
            "Ctrl+V",
        ),
        Command(
            "Change how it was read…",
            lambda w: w.opener.ask(w.opener.last),
            "",
            lambda w: w.opener.last,
        ),
        None,
        Command("Save project", lambda w: w.saver.save(), "Ctrl+S"),
        Command("Save project as…", lambda w: w.saver.save_as(), "Ctrl+Shift+S"),
        "Export",
        None,
        Command("Quit", lambda w: w.close(), "Ctrl+Q"),
    ],
    "Export": [
        Command("Ranking…", lambda w: export_ranking(w.document, w), "Ctrl+E", _has_pages),
        Command("Hits…", lambda w: export_ranking(w.document, w, only_hits=True), "", _has_hits),
        Command("Web…", lambda w: export_web(w.document, w), "", _has_pages),
        Command(
            "Picture of the graph…",
            lambda w: export_picture(w.graph(), w.document.web.name),
            "",
            _has_pages,
        ),
        None,
        Command("Report…", lambda w: export_report(w.document, w), "", _has_pages),
    ],
    "&Edit": [
        Command(
            "Undo",
            lambda w: w.document.history.undo(),
            "Ctrl+Z",
            lambda w: w.document.history.undos,
        ),
        Command(
            "Redo",
            lambda w: w.document.history.redo(),
            "Ctrl+Shift+Z; Ctrl+Y",
            lambda w: w.document.history.redos,
        ),
        None,
        Command("Draw or type", lambda w: _in_explore(w).start_editing(), "Ctrl+D"),
        Command("Name and keywords of the page…", _edit_page, "", _has_selection),
        Command("Add a link farm", _add_link_farm, "", _has_selection),
        Command(
            "Delete the selected pages",
            lambda w: w.explore.tool.remove_selection(),
            "",
            _has_selection,
        ),
        Command("Notes for the class", lambda w: _in_explore(w).notes.edit()),
        None,
        Command("Search", lambda w: w.focus_query(), "Ctrl+F"),
        Command("Select nothing", lambda w: w.document.select([]), "Ctrl+Shift+A"),
    ],
    "&Ranking": [
        Command("Raise α", _nudge(50), "Ctrl+]"),
        Command("Lower α", _nudge(-50), "Ctrl+["),
        Command("Rules…", lambda w: RulesDialog(w.document, w).open(), "Ctrl+R"),
        None,
        Command(
            "Teleport to the selected pages",
            lambda w: w.document.teleport_to(w.document.selection),
            "Ctrl+T",
            _has_selection,
        ),
        Command("Teleport to the query’s hits", _teleport_to_hits, "Ctrl+Shift+T", _has_hits),
        Command(
            "Teleport to any page",
            lambda w: w.document.teleport_to(no_rows()),
            "",
            lambda w: w.document.rules.teleport_to,
        ),
        None,
        Command("Pin this ranking", lambda w: pin(w.document), "Ctrl+P", _has_pages),
        Command(
            "Stop comparing",
            lambda w: w.document.set_baseline(None),
            "",
            lambda w: w.document.baseline,
        ),
    ],
    "&Course": [
        Command("Check my answer…", lambda w: check_answer(w.document, w), "Ctrl+K", _has_pages),
        Command(
            "Write the report…", lambda w: export_report(w.document, w), "Ctrl+Shift+E", _has_pages
        ),
        Command("Make assignments…", lambda w: make_assignments(w.document, w)),
    ],
    "&View": [
        *(
            Command(name, lambda w, name=name: w.show_workspace(name), f"Ctrl+{number}")
            for number, name in enumerate(WORKSPACES, 1)
        ),
        None,
        Command("Present", lambda w: w.present(), "F5"),
        Command("Present with the scores hidden", _present_hidden, "Shift+F5"),
        Command("Fit the graph", lambda w: w.graph().fit(), "Ctrl+0"),
        Command("Lay out again", lambda w: w.document.lay_out(), "", _has_pages),
        Command(
            "Colour and size by score",
            lambda w: w.document.encode(Encoding()),
            "",
            lambda w: (
                w.document.encoding.colour is not None or w.document.encoding.size is not None
            ),
        ),
        None,
        "Theme",
    ],
    "E&xamples": [Command("Gallery…", lambda w: Gallery(w.document, w).open(), "Ctrl+G")],
    "&Help": [
        Command(topic, lambda w, topic=topic: Help(w, topic).show(), "F1" * (topic == "Guide"))
        for topic in TOPICS
    ],
}
