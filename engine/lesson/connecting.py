"""Whether the web is strongly connected, before and after the dangling fix."""

import numpy as np

from ..arrays import Ints
from ..progress import Progress, part
from ..rank.classes import closed_classes, periods
from ..rank.components import strong_components
from ..wording import count
from .blocks import Block, Section, Table, answer, header, heading, say
from .notation import rich
from .problem import Problem

_LISTED_GROUPS = 10


def connection_step(problem: Problem, progress: Progress) -> Section:
    return problem.remembered("connection", lambda: _work(problem, progress))


def _work(problem: Problem, progress: Progress) -> Section:
    title = "Is the web strongly connected?"
    components = strong_components(problem.links, part(progress, 0, 0.6))
    blocks: list[Block] = [
        say(
            "A web is strongly connected when links lead from every page to every other. Its "
            "matrix is then irreducible, and by the Perron–Frobenius theorem eigenvalue 1 is "
            "simple and its eigenvector positive: there is one ranking, and no page scores 0."
        ),
        heading("Before the dangling fix"),
    ]
    if components.count == 1:
        blocks.append(answer("*Yes.* Every page can be reached from every other."))
    else:
        # Links between components only lead to later ones, so none returns from last to first.
        ends = problem.names(components.order[[-1, 0]])
        template = "*No.* It has {} strong components. For one thing, no path leads from {} to {}."
        blocks.append(answer(template, f"{components.count:,}", *ends))
        blocks.append(_groups(problem, "strong component", components.labels))

    google = problem.google(1.0)
    classes = closed_classes(google, part(progress, 0.6, 1))
    inside = classes.labels >= 0
    blocks.append(heading("After the dangling fix"))
    if not google.dangling.any():
        blocks.append(say("No page dangles, so the fix adds no link."))
    if classes.count == 1 and inside.all():
        why = "Every page leads to a dangling page, and from there the surfer can get anywhere."
        blocks.append(answer("*Yes.*" + f" {why}" * (components.count > 1)))
    else:
        own = classes.labels == 0
        ends = problem.names([int(own.argmax()), int(own.argmin())])
        groups = count(classes.count, "closed group")
        template = "*No.* There {} {} that a surfer cannot leave: no path leads from {} to {}."
        blocks.append(answer(template, "is" if classes.count == 1 else "are", groups, *ends))
        blocks.append(_groups(problem, "closed group", classes.labels))
        if outside := int((~inside).sum()):
            template = "Without teleportation all score ends there, which leaves 0 for {}."
            blocks.append(say(template, count(outside, "other page")))
        if classes.count > 1:
            blocks.append(say("Each group has an eigenvector of its own for eigenvalue 1."))
    if (period := int(periods(google, classes).max())) > 1:
        template = (
            "Surfers can also get into a part where the length of every round trip is a multiple "
            "of {}. That is why the power method may oscillate."
        )
        blocks.append(say(template, period))
    blocks.append(say("Teleportation, in the next step, needs none of this to give one ranking."))

    if not inside.all() or classes.count > 1:
        return Section(title, blocks, "cannot be left", np.flatnonzero(inside))
    apart = np.flatnonzero(components.labels != components.sizes.argmax())
    return Section(title, blocks, "outside the largest component", apart)


def _groups(problem: Problem, noun: str, labels: Ints) -> Table:
    sizes = np.bincount(labels[labels >= 0])
    largest = np.argsort(-sizes, kind="stable")[:_LISTED_GROUPS]
    members = [np.flatnonzero(labels == group) for group in largest]
    cells = [[f"{len(rows):,}", problem.listed(rows)] for rows in members]
    which = f"The {len(largest)} largest" if len(largest) < len(sizes) else "The"
    caption = rich("{} {}{}.", which, noun, "s" * (len(sizes) > 1))
    return Table(caption, header("Size", "Pages"), cells, "rw", members)
