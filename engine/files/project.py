"""The project file: a web with everything needed to hand it on as a lesson.

A ZIP archive of `project.json` and Parquet tables; docs/projects.md describes it.
"""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from ..arrays import Floats
from ..errors import EigensurfError, FileError
from ..memory import require_memory
from ..network import Network
from ..progress import Progress, quiet
from ..rank.rules import DEFAULT_ALPHA, Rules
from ..text.options import TermOptions, built_in_stop_words
from .atomic import replacing
lazy from ..rank import SOLVERS

SUFFIX = ".eigensurf"
FORMAT_VERSION = 1
_FORMAT = "eigensurf project"


@dataclass(frozen=True, eq=False)
class Project:
    web: Network
    positions: Floats | None = None
    rules: Rules = field(default_factory=Rules)
    alpha: float = DEFAULT_ALPHA
    solver: str = "auto"
    query: str = ""
    queries: tuple[str, ...] = ()
    """The queries that the user has kept."""
    notes: str = ""
    terms: TermOptions = field(default_factory=TermOptions)
    """Which words count as terms. The hits of a query depend on it."""


def write_project(project: Project, path: str | PathLike[str], progress: Progress = quiet) -> None:
    """Save `project`. The old file stays whole until the new one is."""
    web = project.web
    settings = {
        "format": _FORMAT,
        "version": FORMAT_VERSION,
        "name": web.name,
        "positions": project.positions is not None,
        "terms": _terms_as_json(project.terms),
        "rules": asdict(project.rules),
        **{key: getattr(project, key) for key in ("alpha", "solver", "query", "queries", "notes")},
    }
    links = {"source": web.sources, "target": web.targets, "weight": web.weights}
    tables = {
        "pages": web.pages,
        "links": pl.DataFrame({name: part for name, part in links.items() if part is not None}),
    }
    if project.positions is not None:
        tables["positions"] = pl.DataFrame(dict(zip("xy", project.positions.T, strict=True)))
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr("project.json", json.dumps(settings, indent=2))
        for done, (name, table) in enumerate(tables.items()):
            progress(done / len(tables), "Saving")
            buffer = io.BytesIO()
            table.write_parquet(buffer)
            archive.writestr(f"{name}.parquet", buffer.getvalue())


def _terms_as_json(terms: TermOptions) -> dict[str, Any]:
    own_list = terms.stop_words != built_in_stop_words()
    return asdict(terms) | {"stop_words": sorted(terms.stop_words) if own_list else None}


def _terms_from_json(given: dict[str, Any]) -> TermOptions:
    words = built_in_stop_words() if given["stop_words"] is None else given["stop_words"]
    return TermOptions(given["min_length"], frozenset(words), bool(given["stem"]))


def read_project(path: str | PathLike[str], progress: Progress = quiet) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            require_memory(2 * sum(entry.file_size for entry in archive.infolist()), "It")
            settings = json.loads(archive.read("project.json"))
            _require(settings["format"] == _FORMAT)
            if (version := settings["version"]) > FORMAT_VERSION:
                raise EigensurfError(
                    f"it has project format {version}, and this Eigensurf reads up to format "
                    f"{FORMAT_VERSION}. Open it with a newer Eigensurf."
                )
            tables = {}
            for done, name in enumerate(("pages", "links", "positions")):
                progress(done / 3, "Reading")
                if name != "positions" or settings["positions"]:
                    tables[name] = _table(archive.read(f"{name}.parquet"))
        return _assemble(settings, tables)
    except EigensurfError as refusal:
        raise FileError(path, str(refusal)) from None
    except OSError as error:
        raise FileError(path, error.strerror or "it cannot be read.") from None
    except _DAMAGE:
        raise FileError(path, "it is damaged, or is not an Eigensurf project.") from None


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
    pl.exceptions.PolarsError,
)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("damaged project")


def _table(data: bytes) -> pl.DataFrame:
    table = pl.scan_parquet(data)
    require_memory(16 * table.select(pl.len()).collect().item() * len(table.collect_schema()), "It")
    return table.collect()


def _assemble(settings: dict[str, Any], tables: dict[str, pl.DataFrame]) -> Project:
    """The project, after every check on which the compiled kernels rely."""
    pages, links = tables["pages"], tables["links"]
    ids = pages["id"]
    _require(ids.dtype == pl.String and not ids.has_nulls() and ids.n_unique() == len(ids))
    for name, kind in (("title", pl.String), ("text", pl.String), ("keywords", pl.List(pl.String))):
        _require(pages.schema.get(name, kind) == kind)
    ends = [links[name].to_numpy() for name in ("source", "target")]
    _require(all(end.dtype.kind == "i" and ((end >= 0) & (end < len(ids))).all() for end in ends))
    weights = links["weight"].to_numpy() if "weight" in links.columns else None
    _require(weights is None or (np.isfinite(weights) & (weights >= 0)).all())
    positions = None
    if "positions" in tables:
        positions = np.array(tables["positions"].select("x", "y").to_numpy(), float, order="C")
        _require(len(positions) == len(ids) and np.isfinite(positions).all())
    texts = [settings[key] for key in ("name", "solver", "query", "notes")]
    _require(all(isinstance(text, str) for text in [*texts, *settings["queries"]]))
    name, solver, query, notes = texts
    _require(0 <= settings["alpha"] <= 1 and solver in SOLVERS)
    web = Network(pages, ends[0], ends[1], weights, name)
    rules = Rules(**settings["rules"] | {"teleport_to": tuple(settings["rules"]["teleport_to"])})
    _require((web.find(rules.teleport_to) >= 0).all())
    queries, terms = tuple(settings["queries"]), _terms_from_json(settings["terms"])
    return Project(web, positions, rules, settings["alpha"], solver, query, queries, notes, terms)
