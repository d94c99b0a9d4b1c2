"""What cells mean: numbers as people write them, and the usual names of columns."""

import re
import unicodedata
from collections.abc import Sequence

import polars as pl

_DIGITS = r"(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
NUMBER = re.compile(rf"[-+−]?{_DIGITS}(?: ?[/⁄] ?{_DIGITS}| ?%)?|[¼-¾⅐-⅞]")
_GROUPED = r"^-?[1-9]\d{{0,2}}{}\d{{3}}$"
WHOLE = re.compile(r"[0-9]{1,18}")
SPREADSHEET_ERRORS = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!"]
MISSING = ("", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "?", "-", "#N/A")

MARKS = {"": "0", "-": "0", "FALSE": "0", "False": "0"}
MARKS |= dict.fromkeys(("x", "X", "✓", "✔", "TRUE", "True"), "1")
"""What people put in a matrix in place of 0 and 1."""

_INCOMING = "linkedfrom|linksfrom|inlink|backlink|citedby"
SOURCE = (
    rf"source|src|from|origin|tail|citing|linking|referr?er|sender|parent|{_INCOMING}"
    r"|quelle|von|origen|origem|origine|desde|bron|откуда|источник|リンク元|起点"
)
TARGET = (
    r"target|tgt|dst|dest|destination|to|head|cited|linked|receiver|recipient|child|outlink"
    r"|linkto|linksto|pointsto|ziel|nach|cible|destino|destinazione|hacia|doel|куда|цель|リンク先|终点"
)
_END = r"(?:link|edge|page|node)?(?:{})(?:page|node|url|vertex|paper|site|article)?(?:id|name)?s?"
_NAMES = {
    "source": _END.format(SOURCE),
    "incoming": _END.format(_INCOMING),
    "target": _END.format(TARGET),
    "weight": r"(?:link|edge)?(?:weight|w|wt|count|value|strength|probability|clicks)s?"
    r"|gewicht|poids|peso|вес",
    "id": r"(?:page|node|vertex|doc|document|paper|article|site|webpage)s?(?:id|no|number)?"
    r"|id|key|index|no|nr|number",
    "address": r"url|address|file|filename|path",
    "title": r"(?:page|node|doc|document)?(?:title|label|name)s?",
    "keywords": r"(?:key)?(?:word|term)s?|tags?",
    "total": r"(?:grand|row|column)?(?:total|sum)s?|summe|gesamt|(?:in|out)degree",
    "text": r"text|abstract|body|contents?|description|summary|message",
}
_PAGE_COLUMNS = ("id", "address", "title", "keywords", "text")


def plain_name(name: str) -> str:
    """`Source URL (full)` as `sourceurl`."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", unicodedata.normalize("NFKC", name[:200]).lower())


def named(names: Sequence[str], meaning: str) -> int | None:
    """The first column whose name usually has this meaning (`source`, `title`, …)."""
    pattern = re.compile(_NAMES[meaning])
    return next((k for k, name in enumerate(names) if pattern.fullmatch(plain_name(name))), None)


def names_pages(row: Sequence[str]) -> bool:
    """Whether a row reads as the header of a page or keyword file."""
    return surely_names_pages(row) or any(named(row[:1], x) == 0 for x in _PAGE_COLUMNS[:3])


def surely_names_pages(row: Sequence[str]) -> bool:
    """Whether two cells are usual names. One alone may be a page called `Page` or `index`."""
    return sum(named(row, meaning) is not None for meaning in _PAGE_COLUMNS) >= 2


def is_number(cell: str) -> bool:
    return len(cell) < 400 and NUMBER.fullmatch(cell) is not None


def is_entry(cell: str) -> bool:
    """Whether a cell could be an entry of a matrix."""
    return cell in MARKS or is_number(cell)


def is_whole(cell: str) -> bool:
    return WHOLE.fullmatch(cell) is not None


def shape(cell: str) -> str:
    """The look of a cell, by which a header stands out from the rows under it."""
    if is_number(cell):
        return "number"
    if len(cell) == 1:
        return "letter"
    if "/" in cell or re.search(r"\.[a-z]{2,4}$", cell):
        return "address"
    return "code" if re.fullmatch(r"[A-Za-z_]{1,8}[0-9]+", cell) else "words"


def numbers(cells: pl.Series) -> pl.Series:
    """Cells as floats, null where one is no number. Takes `0,5`, `1/3`, `50%` and `1,234.5`."""
    values = cells.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count():
        text = (
            pl.col("cell")
            .str.replace(r"\d[¼-¾⅐-⅞]|[²³¹⁰-⁹]", "?")  # Normalising would make 1½ into 11/2.
            .str.normalize("NFKC")
            .str.replace_many(["−", "⁄"], ["-", "/"])
            .str.replace(r"^(.*\d) ?%$", "$1/100")
            .str.replace_all(r"(\d)[ '’](\d{3})", "$1$2")
        )
        comma_groups = text.str.contains(r"^-?\d{1,3}(,\d{3})+\.\d*$|^-?\d{1,3}(,\d{3}){2,}$")
        dot_groups = text.str.contains(r"^-?\d{1,3}(\.\d{3})+,\d*$|^-?\d{1,3}(\.\d{3}){2,}$")
        if _shows_decimal(cells, r"\.") and not _shows_decimal(cells, ","):
            comma_groups |= text.str.contains(_GROUPED.format(","))
        if _shows_decimal(cells, ",") and not _shows_decimal(cells, r"\."):
            dot_groups |= text.str.contains(_GROUPED.format(r"\."))
        text = (
            pl.when(comma_groups)
            .then(text.str.replace_all(",", "", literal=True))
            .when(dot_groups)
            .then(text.str.replace_all(".", "", literal=True))
            .otherwise(text)
        )
        parts = text.str.replace_all(",", ".", literal=True).str.splitn("/", 2).struct
        top, bottom = parts.field("field_0"), parts.field("field_1").fill_null("1")
        top, bottom = (x.str.strip_chars().cast(pl.Float64, strict=False) for x in (top, bottom))
        values = cells.to_frame("cell").select(top / bottom).to_series()
    finite = values.is_finite()
    return values if finite.all() else values.scatter((~finite).arg_true(), None)


def _shows_decimal(cells: pl.Series, mark: str) -> bool:
    """Whether some cell can only be read with `mark` as its decimal mark."""
    marked = cells.str.contains(rf"^[^{mark}]*{mark}\d+$")
    return bool((marked & ~cells.str.contains(_GROUPED.format(mark))).any())


def unclear(cells: pl.Series) -> pl.Series:
    """Marks cells such as `1,500` where no other cell shows what the comma means.

    So too `1.200` beside `35`: a program that keeps the zeros of 1.2 would write `35.000`.
    """
    grouped = cells.str.contains(_GROUPED.format(","))
    dotted = cells.str.contains(_GROUPED.format(r"\.")) & cells.str.ends_with("0")
    if dotted.any() and cells.str.contains(r"^\d+$").any():
        grouped |= dotted
    return grouped & (grouped.any() and _shows_decimal(cells, ",") == _shows_decimal(cells, r"\."))


def telling(cells: pl.Series) -> pl.Series:
    """A few of the cells, from which `numbers` and `unclear` learn as much as from all."""
    if _shows_decimal(cells.head(50), r"\.") and not cells.str.contains(",", literal=True).any():
        cells = cells.head(50)
    found = [cells.filter(cells.str.contains(r"^\d+$"))]
    for mark in (",", r"\."):
        marked = cells.filter(cells.str.contains(rf"^[^{mark}]*{mark}\d+$"))
        grouped = marked.str.contains(_GROUPED.format(mark))
        found += [
            marked.filter(x) for x in (~grouped, grouped, grouped & marked.str.ends_with("0"))
        ]
    found = pl.concat([some.head(1) for some in found])
    return found.filter(numbers(found).is_not_null())


def only_grouped(cells: pl.Series) -> str | None:
    """A cell such as `1.234`, where no other cell shows what the point means."""
    grouped = cells.filter(cells.str.contains(_GROUPED.format(r"\.")))
    told = not len(grouped) or _shows_decimal(cells, ",") or _shows_decimal(cells, r"\.")
    return None if told else grouped[0]


def typed(column: pl.Series) -> pl.Series:
    """A text column as whole numbers or floats where every value is one; otherwise as it is."""
    if column.dtype != pl.String:
        return column
    given = column.replace(list(MISSING), None)
    first = given.drop_nulls().head(20)
    # A leading zero or a long run of digits marks a code, whose every character counts.
    if first.is_empty() or numbers(first).has_nulls() or given.str.contains(r"^0\d|^\d{19}").any():
        return column
    values = given.cast(pl.Int64, strict=False)
    if values.null_count() > given.null_count() and not unclear(given).any():
        values = numbers(given)
    return values.alias(column.name) if values.null_count() == given.null_count() else column


def unguarded(cells: pl.Series) -> pl.Series:
    """Without the apostrophe that keeps a spreadsheet from taking a cell for a formula.

    A pair of them keeps the spaces at the ends of an id.
    """
    if not cells.str.starts_with("'").any():
        return cells
    return cells.str.replace(r"(?s)^'(?:('*\s.*|.*\s'*)'$|('*\s*[-=+@]))", "$1$2")


def quoted(cell: str | None) -> str:
    """A cell as it is shown in a message."""
    cell = " ".join((cell or "").split())
    return f"“{cell[:57]}…”" if len(cell) > 60 else f"“{cell}”"
