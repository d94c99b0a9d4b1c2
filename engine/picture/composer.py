"""From a subject to a scene, doing again only the work whose inputs have changed."""

from collections.abc import Callable
from typing import Any

from ..rank.links import Links, links_of
from .camera import Camera
from .drawing import draw
from .labels import Memory
from .legend import legend
from .marks import page_marks
from .scene import Scene
from .shading import colouring, column_areas, relative_areas
from .sight import MOST_FULL_ARROWS, Sight, is_small, lighting, own_arrows, sight, whole_view
from .subject import Style, Subject


class Composer:
    """Makes scenes, and keeps what the next can use again: in a drag of α, all but the discs."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[tuple[Any, ...], tuple[Any, ...], Any]] = {}

    def _keep[T](
        self, name: str, same: tuple[Any, ...], equal: tuple[Any, ...], make: Callable[[], T]
    ) -> T:
        """The last value of this name if it came of the very `same` and of `equal` things."""
        old = self._kept.get(name)
        if not (old and old[1] == equal and all(a is b for a, b in zip(old[0], same, strict=True))):
            old = self._kept[name] = (same, equal, make())
        return old[2]

    def compose(self, subject: Subject, style: Style, camera: Camera | None = None) -> Scene:
        """The scene through `camera`; without one, the whole web."""
        web, positions, palette = subject.web, subject.positions, style.palette
        links = links_of(web, subject.rules)
        marks, in_use = self._keep(
            "marks",
            (links, subject.hits, subject.selection, subject.lit_pages),
            (subject.rules.teleport_to, subject.mark_dangling),
            lambda: page_marks(subject, links),
        )
        colours = None
        if (column := subject.colour_by) is not None:
            colours = self._keep(
                "colours", (column,), (palette,), lambda: colouring(column, palette)
            )
        values, scale = subject.scores, float(web.size)
        if (sizes := subject.size_by) is not None:
            values, scale = self._keep("areas", (sizes,), (), lambda: column_areas(sizes)), 1.0

        if camera is None:
            bottom = legend(subject, style, colours, in_use, _link_text(subject, links, None)).top
            camera = whole_view(subject, style, min(bottom, style.height - 34 * style.legend))
        seen = self._keep(
            "sight",
            (links, positions),
            (style, camera),
            lambda: sight(subject, links, style, camera),
        )
        own = self._keep(
            "own", (links, positions, subject.selection), (), lambda: own_arrows(subject, links)
        )
        lights = self._keep(
            "lighting",
            (seen, marks, subject.lit_links),
            (),
            lambda: lighting(subject, links, style, seen, marks, own),
        )
        link_text, unscored = _link_text(subject, links, seen), subject.scores is None
        names = (subject.scores_name, subject.hits_name, subject.lit_name, link_text)
        key = self._keep(
            "legend",
            (colours, sizes, subject.lit_links),
            (style, in_use, unscored, names),
            lambda: legend(subject, style, colours, in_use, link_text),
        )
        areas = relative_areas(values, scale, seen.rows)
        # Labels keep their sides in a pan, and their very shapes while only the scores change.
        memory = self._keep("labels", (web,), (camera.zoom,), Memory)
        self._keep("placed", (lights, key, memory), (), memory.forget_shapes)
        scene = Scene(
            subject,
            style,
            camera,
            links,
            key,
            values,
            scale,
            seen.rows,
            seen.centres,
            camera.radii(areas, web.size),
            memory,
        )
        draw(scene, seen, lights, marks, areas, colours)
        return scene


def _link_text(subject: Subject, links: Links, seen: Sight | None) -> str:
    """What the legend says of the links."""
    if seen is not None and seen.arrows is not None:
        drawn = len(seen.arrows)
    elif is_small(subject.web):
        drawn = links.count
    else:
        return "links (zoom in for arrows)" if links.count else ""
    with_widths = 0 < drawn <= MOST_FULL_ARROWS and subject.scores is not None
    return "width = score passed on" if with_widths else ""
