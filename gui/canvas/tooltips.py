"""What the view says of the page or the link under the pointer."""

from html import escape

import numpy as np

from ...engine.picture.arrows import arrows_between
from ...engine.picture.scene import Scene
from ...engine.picture.shapes import shortened
from ...engine.wording import count, score_text


def _rich(title: str, lines: list[str]) -> str:
    """Tooltips parse HTML, and these are users' texts."""
    body = "".join(f"<br>{escape(line)}" for line in lines)
    return f'<p style="white-space:pre"><b>{escape(title)}</b>{body}</p>'


def page_tooltip(scene: Scene, row: int) -> str:
    subject, links = scene.subject, scene.links
    label, page = subject.web.label(row), subject.web.pages["id"][row]
    lines = [] if label == page else [f"id {shortened(page, 80)}"]
    if subject.scores is not None:
        lines.append(f"{subject.scores_name} {score_text(float(subject.scores[row]))}")
    in_links, out_links = int(links.in_links[row]), int(links.out_links[row])
    lines.append(f"{count(in_links, 'in-link')} · {count(out_links, 'out-link')}")
    if not out_links:
        lines.append("dangling: it links to no page")
    if subject.hits is not None and subject.hits[row]:
        lines.append(subject.hits_name)
    columns = {c.name: c[row] for c in (subject.colour_by, subject.size_by) if c is not None}
    for name, value in columns.items():
        text = f"{value:.4g}" if isinstance(value, float) else str(value)
        lines.append(f"{name}: {'no value' if value is None else shortened(text, 80)}")
    return _rich(shortened(label, 90), lines)


def link_tooltip(scene: Scene, source: int, target: int) -> str:
    subject = scene.subject
    ends = np.array([source]), np.array([target])
    arrow = arrows_between(subject, scene.links, *ends)
    names = [shortened(subject.web.label(row), 40) for row in (source, target)]
    lines = [f"takes {100 * arrow.shares[0]:.3g}% of the clicks on {names[0]}"]
    if subject.scores is not None:
        lines.append(f"passes on {score_text(float(scene.passed_on(arrow)[0]))}")
    return _rich(" → ".join(names), lines)
