"""The bundled examples, as listed in data/examples.toml."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from .files import load
from .files.project import Project
from .picture import graph_svg
from .picture.palette import Palette
from .progress import Progress, quiet
from .rank import pagerank
from .rank.rules import DEFAULT_ALPHA, make_rules

DATA = Path(str(files("eigensurf.data")))


@dataclass(frozen=True)
class Example:
    """One table of examples.toml, which explains the fields."""

    key: str
    title: str
    group: str
    origin: str
    source: str
    pages: str | None = None
    keywords: str | None = None
    judged: str | None = None
    workspace: str = "Explore"
    alpha: float = DEFAULT_ALPHA
    solver: str = "auto"
    rules: dict[str, Any] = field(default_factory=dict)
    queries: list[str] = field(default_factory=list)
    notes: str = ""
    positions: dict[str, list[float]] = field(default_factory=dict)

    def open(self, progress: Progress = quiet) -> Project:
        pages, keywords = (name and DATA / name for name in (self.pages, self.keywords))
        web = load(DATA / self.source, pages, keywords, progress=progress)
        positions = None
        if self.positions:
            positions = np.array([self.positions[page] for page in web.ids], float)
        return Project(
            web.with_pages(web.pages, self.title),
            positions,
            make_rules(None, None, **self.rules),
            self.alpha,
            self.solver,
            queries=tuple(self.queries),
            notes=self.notes,
        )

    def thumbnail(
        self, palette: Palette, width: int, height: int, progress: Progress = quiet
    ) -> str:
        """A small picture of the web, as SVG."""
        project = self.open(progress)
        web, alpha, rules = project.web, project.alpha, project.rules
        scores = pagerank(web, alpha, rules=rules, progress=progress).scores
        # Drawn at twice the size, so that discs and arrows keep their proportions.
        look = {"width": 2 * width, "height": 2 * height, "palette": palette}
        return graph_svg(web, scores, project.positions, legend=False, labels=False, **look)


@cache
def examples() -> dict[str, Example]:
    """Every example by its key. The first is the one that a newcomer sees."""
    tables = tomllib.loads((DATA / "examples.toml").read_text(encoding="utf-8"))
    return {key: Example(key, **table) for key, table in tables.items()}
