"""Collections of papers with their citations: AMiner's records, and SMART's."""

import re

import polars as pl

from ..network import Network
from ..wording import count
from .assemble import page_table
from .pages import distinct_pages
from .reading import Reading

_AMINER = {
    "#index": "id",
    "#*": "title",
    "#!": "text",
    "#@": "authors",
    "#t": "year",
    "#c": "venue",
}
_AMINER_TAG = r"^#(?:index|year|conf|citation|arnetid|[*!@otc%])"
_SMART = {"T": "title", "W": "text", "K": "keywords", "A": "authors", "B": "venue", "C": "classes"}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"


def _lines(file: Reading) -> pl.DataFrame:
    lines = pl.Series("line", [file.text]).str.split("\n").explode().str.strip_chars()
    file.advance(0.2)
    return lines.to_frame().with_row_index("number", 1).filter(pl.col("line") != "")


def _cited(file: Reading, pages: pl.DataFrame, citing: pl.Series, cited: pl.Series) -> Network:
    """The web of the citations among these papers."""
    web = Network(pages)
    sources, targets = web.find(citing), web.find(cited)
    inside = (sources >= 0) & (targets >= 0)
    if outside := int((~inside).sum()):
        file.facts.append(f"{count(outside, 'reference')} to papers outside the file left out")
    return Network(pages, sources[inside], targets[inside])


def read_aminer(file: Reading) -> Network:
    line, tag, value = pl.col("line"), pl.col("tag"), pl.col("value")
    rows = _lines(file).with_columns(
        tag=line.str.extract(_AMINER_TAG, 0).replace({"#year": "#t", "#conf": "#c"}),
        value=line.str.replace(_AMINER_TAG, "").str.strip_chars().replace("", None),
    )
    # A line without a tag runs on from the one above. A record starts as the first one does.
    rows = rows.with_columns(field=tag.is_not_null().cum_sum()).filter(pl.col("field") > 0)
    if rows.is_empty():
        raise file.refusal("it holds no records that start with #* or #index.")
    rows = rows.with_columns(
        record=tag.eq_missing(rows["tag"][0]).cum_sum(), tag=tag.forward_fill()
    )
    again = rows.filter(line.str.starts_with("#index")).filter(
        ~pl.col("record").is_first_distinct()
    )
    if len(again):
        cause = f"this record has no line {rows['tag'][0]}, with which the others start."
        raise file.refusal(cause, again["number"][0])
    file.advance(0.4)
    records = rows.group_by("record", maintain_order=True).agg(pl.col("number").first())
    for k, (mark, name) in enumerate(_AMINER.items()):
        texts = rows.filter(tag == mark, value.is_not_null()).group_by("record").agg(value)
        texts = texts.select("record", value.list.join(" ").alias(name))
        records = records.join(texts, on="record", how="left", maintain_order="left")
        file.advance(0.4 + 0.08 * k)
    pages = page_table({name: records[name] for name in _AMINER.values()})
    pages = distinct_pages(file, pages, records["number"].to_numpy())
    references = rows.filter(tag == "#%", value.is_not_null()).join(
        records.select("record", "id"), on="record", maintain_order="left"
    )
    return _cited(file, pages, references["id"], references["value"])


def read_smart(file: Reading) -> Network:
    records: list[dict[str, list[str]]] = []
    starts, field = [], ""
    rows = _lines(file)
    for k, (number, line) in enumerate(rows.iter_rows()):
        if k % 50_000 == 0:
            file.advance(0.2 + 0.7 * k / len(rows))
        if match := re.fullmatch(r"\.I\s+(\S+)", line):
            records.append({"I": [match[1]]})
            starts.append(number)
            field = ""
        elif re.fullmatch(r"\.[A-Z]", line):
            field = line[1]
        elif not records:
            raise file.refusal("a SMART collection starts with a line such as “.I 1”.", number)
        else:
            records[-1].setdefault(field, []).append(line)

    def column(tag: str) -> pl.Series:
        glue = "; " if tag == "A" else " "
        return pl.Series([glue.join(x.get(tag, ())) or None for x in records], dtype=pl.String)

    columns = {"id": column("I")} | {name: column(tag) for tag, name in _SMART.items()}
    columns["year"] = columns["venue"].str.extract(r"\b((?:19|20)\d\d)\b")
    pages = distinct_pages(file, page_table(columns), pl.Series(starts).to_numpy())
    pairs = _citations(records)
    if pairs:
        file.notes.append("Citations have no direction here: the later paper cites the earlier.")
    citing, cited = (pl.Series([pair[k] for pair in pairs], dtype=pl.String) for k in (0, 1))
    return _cited(file, pages, citing, cited)


def _citations(records: list[dict[str, list[str]]]) -> list[tuple[str, str]]:
    """`.X` lines of type 5 are citations. Types 4 and 6 are coupling and co-citation."""
    lines = [line.split() for record in records for line in record.get("X", ())]
    lines = [words for words in lines if len(words) == 3]
    if any(kind not in ("4", "5", "6") for _, kind, _ in lines):
        return []  # Other collections keep counts of co-citations there.
    dates = {}
    for k, record in enumerate(records):
        date = re.search(
            r"(?i)([a-z]{3})[a-z]*\W*(\d{4})\b", re.sub(r"^CACM", "", " ".join(record.get("B", ())))
        )
        dates[record["I"][0]] = (
            (int(date[2]), _MONTHS.find(date[1].lower()), k) if date else (0, 0, k)
        )
    pairs = (sorted((a, b), key=lambda x: dates.get(x, ())) for a, kind, b in lines if kind == "5")
    return list(dict.fromkeys((later, earlier) for earlier, later in pairs if later != earlier))
