"""The formats that can be read, and what a user may settle about how a file is read."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..errors import EigensurfError


class Format(NamedTuple):
    label: str
    suffixes: tuple[str, ...]
    reader: str
    """`module.function` in this package. It takes a `Reading` and returns a `Network`."""


_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")

FORMATS = {
    "links": Format("Link list", (*_TABLES, ".edges", ".edgelist"), "links.read_links"),
    "lists": Format("Out-link lists", (".txt", ".adjlist"), "lists.read_lists"),
    "counted": Format("Links after a count", (".txt", ".dat"), "combined.read_counted"),
    "combined": Format("Pages and links", (".txt", ".dat", ".tgf"), "combined.read_combined"),
    "matrix": Format("Matrix", (*_TABLES, ".m"), "matrix.read_matrix"),
    "json": Format("JSON", (".json",), "json_graph.read_json"),
    "mtx": Format("Matrix Market", (".mtx",), "market.read_market"),
    "mat": Format("MATLAB file", (".mat",), "matlab.read_mat"),
    "pajek": Format("Pajek", (".net", ".paj"), "pajek.read_pajek"),
    "gml": Format("GML", (".gml",), "gml.read_gml"),
    "graphml": Format("GraphML", (".graphml",), "xml_graph.read_graphml"),
    "gexf": Format("GEXF", (".gexf",), "xml_graph.read_gexf"),
    "dot": Format("DOT", (".dot", ".gv"), "dot.read_dot"),
    "pages": Format("Table of pages", _TABLES, "pages.read_pages"),
    "keywords": Format("Keywords", (*_TABLES, ".json"), "keywords.read_keywords"),
    "texts": Format("Lines of id and text", (".txt",), "pages.read_texts"),
    "aminer": Format("AMiner citations", (".txt",), "papers.read_aminer"),
    "smart": Format("SMART collection", (".all",), "papers.read_smart"),
    "mbox": Format("Mailbox", (".mbox", ".eml"), "mail.read_mailbox"),
    "digits": Format("LED digits", (".txt",), "pages.read_digits"),
    "folder": Format("Folder", (), "folder.read_folder"),
}

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}


@dataclass(frozen=True)
class Choices:
    """How to read a file. None or False leaves a point to be worked out."""

    format: str | None = None
    """A key of `FORMATS`."""
    separator: str | None = None
    """A key of `SEPARATORS`."""
    header: bool | None = None
    """Whether the first row names the columns."""
    source: str | None = None
    """A column of a link list, by name or by number from 1. So are `target` and `weight`."""
    target: str | None = None
    weight: str | None = None
    unweighted: bool = False
    direction: Literal["rows", "columns"] | None = None
    """Which side of a matrix holds the pages that link out."""
    reverse: bool = False
    """Turn every link round, after all else."""
    undirected: bool = False
    """Make each link two, one each way."""
    sheet: str | None = None
    """The sheet of a workbook, or the variable of a MATLAB file."""
    listed_only: bool = False
    """Leave out pages that the page file does not list, and their links."""

    def __post_init__(self) -> None:
        allowed = {"format": FORMATS, "separator": SEPARATORS, "direction": ("rows", "columns")}
        for name, values in allowed.items():
            if (value := getattr(self, name)) is not None and value not in values:
                options = ", ".join(map(repr, values))
                raise EigensurfError(f"The {name} must be one of {options}, not {value!r}.")


AUTOMATIC = Choices()
