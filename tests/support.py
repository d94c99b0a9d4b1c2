"""Paths, generators and the independent oracle that tests share."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from eigensurf.engine import Network

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"


def real_data(name):
    """A public data set that may not be copied into the project. Skips the test without it."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"../shared/data/{name} is absent")
    return path


def course_web():
    """The 12-page course web, read without the readers."""
    folder = CASES / "course-web"
    links = [line.split(",") for line in (folder / "links.csv").read_text().split()[1:]]
    lines = (line.split(": ") for line in (folder / "keywords.txt").read_text().splitlines())
    keywords = {page: terms.split(", ") for page, terms in lines}
    return Network.from_links(links, "ABCDEFGHIJKL", keywords=keywords, name="Trees")


def random_web(pages, links, seed=0):
    ends = np.random.default_rng(seed).integers(pages, size=(links, 2))
    return Network.from_links(ends.tolist(), range(pages))


@st.composite
def small_webs(draw, most=8, weighted=False):
    """Webs with repeats, self-links, dangling and isolated pages."""
    n = draw(st.integers(1, most))
    parts = [st.integers(0, n - 1)] * 2 + [st.sampled_from([0, 0.5, 1, 3])] * weighted
    return Network.from_links(draw(st.lists(st.tuples(*parts), max_size=3 * n)), range(n))


def dense_google(
    web,
    alpha=0.85,
    dangling="all",
    teleport_to=(),
    smoothing=None,
    repeats="merge",
    self_links="keep",
):
    """The Google matrix (rows link out), entry by entry from the definition."""
    n = web.size
    a = np.zeros((n, n))
    for k, (i, j) in enumerate(zip(web.sources, web.targets, strict=True)):
        if i == j and self_links == "drop":
            continue
        if web.weights is not None:
            a[i, j] += web.weights[k]
        else:
            a[i, j] = a[i, j] + 1 if repeats == "count" else 1
    v = np.array([page in teleport_to or not teleport_to for page in web.ids], float)
    v /= v.sum()
    if smoothing:
        return (a + smoothing) / (a + smoothing).sum(axis=1, keepdims=True)
    for i in np.flatnonzero(a.sum(axis=1) == 0):
        own = np.eye(n)[i]
        a[i] = {"all": v, "others": 1 - own if n > 1 else own, "self": own}[dangling]
    return alpha * a / a.sum(axis=1, keepdims=True) + (1 - alpha) * v


def dense_pagerank(web, alpha=0.85, **rules):
    """The stationary vector by a dense solve. It must be unique."""
    system = np.eye(web.size) - dense_google(web, alpha, **rules).T + 1
    return np.linalg.solve(system, np.ones(web.size))
