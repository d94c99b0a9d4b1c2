"""Writing webs and tables. Users' text stays text, and each file opens again as it was."""

import codecs
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import polars as pl

from ..errors import FileError
from ..network import Network
from ..progress import Progress, quiet
from ..wording import listed
from .atomic import replacing
from .content import FilePath
from .reading import tracked

_BATCH = 200_000
_WRITING = "Writing"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Each list in one cell, as `assemble.split_terms` takes it apart."""
    term = pl.element().cast(pl.String)
    term = pl.when(term.str.contains("[,;|]")).then('"' + term + '"').otherwise(term)
    lists = [name for name, kind in frame.schema.items() if isinstance(kind, pl.List)]
    return frame.with_columns(pl.col(lists).list.eval(term).list.join(", "))


def _guard(text: pl.Expr) -> pl.Expr:
    """An apostrophe before what a spreadsheet would take for a formula. Reading removes it."""
    formula = text.str.contains(r"^'*\s*[-=+@]") & ~text.str.contains(r"^-\d+(\.\d+)?$")
    return pl.when(formula).then("'" + text).otherwise(text)


def _guard_id(text: pl.Expr) -> pl.Expr:
    """Reading trims cells, so an id with a space at either end stands between apostrophes."""
    return pl.when(text.str.contains(r"^'*\s|\s'*$")).then("'" + text + "'").otherwise(_guard(text))


def _for_spreadsheet(frame: pl.DataFrame) -> pl.DataFrame:
    frame = _flat(frame).cast({pl.Categorical: pl.String})
    texts = [name for name, kind in frame.schema.items() if kind in (pl.String, pl.Enum)]
    cells = {x: pl.nth(frame.columns.index(x)).cast(pl.String) for x in texts}
    frame = frame.with_columns(
        (_guard_id if x == "id" else _guard)(cells[x]).alias(x) for x in texts
    )
    names = pl.DataFrame({"x": frame.columns}, {"x": pl.String}).select(_guard(pl.col("x")))
    return frame.rename(dict(zip(frame.columns, names.to_series(), strict=True)))


def table_text(frame: pl.DataFrame, separator: str = "\t") -> str:
    """A table for the clipboard."""
    return _for_spreadsheet(frame).write_csv(separator=separator)


def _batches(rows: int, progress: Progress) -> Iterator[slice]:
    """At least one slice, so that an empty table still gets its header."""
    starts = tracked(range(0, max(rows, 1), _BATCH), progress, label=_WRITING)
    return (slice(start, start + _BATCH) for start in starts)


def write_table(frame: pl.DataFrame, path: FilePath, progress: Progress = quiet) -> None:
    """Write a table as JSON records, as tab-separated text (`.tsv`) or as CSV."""
    suffix = Path(path).suffix.lower()
    with replacing(path) as temporary, temporary.open("wb") as stream:
        if suffix == ".json":
            for rows in _batches(len(frame), progress):
                stream.write(
                    f"{',' if rows.start else '['}{frame[rows].write_json()[1:-1]}".encode()
                )
            stream.write(b"]")
            return
        # Excel reads accents rightly only after a byte-order mark; other programs do without.
        accents = _flat(frame).select(pl.col(pl.String).str.contains(r"[^\x00-\x7f]").any())
        if any(column.any() for column in accents) or not "".join(frame.columns).isascii():
            stream.write(codecs.BOM_UTF8)
        for rows in _batches(len(frame), progress):
            stream.write(_delimited(frame[rows], "\t" if suffix == ".tsv" else ",", not rows.start))


def _delimited(frame: pl.DataFrame, separator: str, header: bool) -> bytes:
    """Rows of CSV. Texts are quoted where a row starts as a comment, or spaces could part it."""
    frame = _for_spreadsheet(frame)
    first = frame.to_series(0).cast(pl.String)
    odd = r"^\s*(#|%|//)" + r"|[\s,;|]" * (frame.width == 1)
    style = "non_numeric" if first.str.contains(odd).any() else "necessary"
    return frame.write_csv(separator=separator, include_header=header, quote_style=style).encode()


def _write_links(web: Network, path: Path, progress: Progress) -> None:
    """A page without links gets a row with no target. Ids that could mislead are quoted."""
    mark = "\t" if path.suffix.lower() == ".tsv" else ","
    name = _guard_id(pl.col("id"))
    odd = name.str.contains(r'[,;|\t\r\n"]|^[#%/]|->|=>|<-|[→←↔⟶➔]|: |:$')
    odd |= name.str.contains(r"(?i)^(-1|total|sum)s?$")  # As if it closed the list.
    if mark == "\t":
        odd |= name.str.contains(" ", literal=True)
    in_quotes = '"' + name.str.replace_all('"', '""', literal=True) + '"'
    ids = web.pages.select(pl.when(odd).then(in_quotes).otherwise(name)).to_series()
    linked = np.zeros(web.size, bool)
    linked[web.sources] = linked[web.targets] = True
    with path.open("wb") as stream:
        names = ["source", "target"] + ["weight"] * (web.weights is not None)
        stream.write(f"{mark.join(names)}\n".encode())
        for rows in _batches(len(web.sources), progress):
            columns = [ids.gather(web.sources[rows]), ids.gather(web.targets[rows])]
            columns += [] if web.weights is None else [pl.Series(web.weights[rows])]
            frame = pl.DataFrame(dict(zip(names, columns, strict=True)))
            frame.write_csv(stream, separator=mark, include_header=False, quote_style="never")
        stream.writelines(f"{page}{mark}\n".encode() for page in ids.filter(~linked))


def _write_market(web: Network, path: Path, progress: Progress) -> None:
    """Comments carry the pages' ids and the direction, for which the format has no place."""
    field = "pattern" if web.weights is None else "real"
    ids = web.pages.select(pl.struct("id").struct.json_encode()).to_series()
    columns = {"row": web.sources + 1, "column": web.targets + 1}
    frame = pl.DataFrame(columns if web.weights is None else {**columns, "weight": web.weights})
    with path.open("wb") as stream:
        stream.write(
            f"%%MatrixMarket matrix coordinate {field} general\n% rows link out\n".encode()
        )
        stream.writelines(f"% page {page}\n".encode() for page in ids)
        stream.write(f"{web.size} {web.size} {len(frame)}\n".encode())
        stream.flush()
        for rows in _batches(len(frame), progress):
            frame[rows].write_csv(stream, separator=" ", include_header=False)


def _xml(value: object) -> str:
    marks = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
    return escape(_NOT_XML.sub("\ufffd", str(value)), marks)


def _xml_type(kind: pl.DataType) -> str:
    return "long" if kind.is_integer() else "double" if kind.is_float() else "string"


def _edges(web: Network) -> Iterator[tuple[str, float | None]]:
    """The attributes that name each link's ends, and its weight."""
    ids = [_xml(page) for page in web.pages["id"]]
    for k in range(len(web.sources)):
        ends = f'source="{ids[web.sources[k]]}" target="{ids[web.targets[k]]}"'
        yield ends, None if web.weights is None else float(web.weights[k])


def _graphml(web: Network) -> Iterator[str]:
    columns = _flat(web.pages.drop("id"))
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for k, (name, kind) in enumerate(columns.schema.items()):
        name = _xml("label" if name == "title" and "label" not in columns.columns else name)
        yield f'<key id="d{k}" for="node" attr.name="{name}" attr.type="{_xml_type(kind)}"/>'
    if web.weights is not None:
        yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>'
    yield '<graph edgedefault="directed">'
    for page, *values in _flat(web.pages.select("id", *columns)).iter_rows():
        data = (f'<data key="d{k}">{_xml(x)}</data>' for k, x in enumerate(values) if x is not None)
        yield f'<node id="{_xml(page)}">{"".join(data)}</node>'
    for ends, weight in _edges(web):
        data = "" if weight is None else f'<data key="weight">{weight!r}</data>'
        yield f"<edge {ends}>{data}</edge>"
    yield "</graph>\n</graphml>"


def _gexf(web: Network) -> Iterator[str]:
    columns = _flat(web.pages.drop("id", "title", strict=False))
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">'
    yield '<graph defaultedgetype="directed" mode="static">\n<attributes class="node">'
    for k, (name, kind) in enumerate(columns.schema.items()):
        yield f'<attribute id="{k}" title="{_xml(name)}" type="{_xml_type(kind)}"/>'
    yield "</attributes>\n<nodes>"
    rows = web.pages.select("id", *columns).iter_rows()
    for (page, *values), label in zip(rows, web.labels, strict=True):
        given = [(k, x) for k, x in enumerate(values) if x is not None]
        data = "".join(f'<attvalue for="{k}" value="{_xml(x)}"/>' for k, x in given)
        data = data and f"<attvalues>{data}</attvalues>"
        yield f'<node id="{_xml(page)}" label="{_xml(label)}">{data}</node>'
    yield "</nodes>\n<edges>"
    for k, (ends, weight) in enumerate(_edges(web)):
        yield f'<edge id="{k}" {ends}' + ("/>" if weight is None else f' weight="{weight!r}"/>')
    yield "</edges>\n</graph>\n</gexf>"


def _write_xml(
    lines: Callable[[Network], Iterator[str]], web: Network, path: Path, progress: Progress
) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        for k, line in enumerate(lines(web)):
            if k % 10_000 == 0:
                progress(min(k / (web.size + len(web.sources) + 1), 1), _WRITING)
            stream.write(f"{line}\n")


class Writer(NamedTuple):
    label: str
    write: Callable[[Network, Path, Progress], None]


WEB_WRITERS = {
    ".csv": Writer("Link list", _write_links),
    ".tsv": Writer("Link list with tabs", _write_links),
    ".graphml": Writer("GraphML", partial(_write_xml, _graphml)),
    ".gexf": Writer("GEXF", partial(_write_xml, _gexf)),
    ".mtx": Writer("Matrix Market", _write_market),
}


def writer_for(path: FilePath) -> Writer:
    suffix = Path(path).suffix.lower()
    writer = WEB_WRITERS.get(".csv" if suffix == ".txt" else suffix)
    if writer is None:
        raise FileError(path, f"a web can be written as {listed(list(WEB_WRITERS))} only.")
    return writer


def write_web(web: Network, path: FilePath, progress: Progress = quiet) -> None:
    """Write a web in the format that the suffix names. GraphML and GEXF keep the page columns."""
    writer = writer_for(path)
    with replacing(path) as temporary:
        writer.write(web, temporary, progress)
