import zipfile

import pytest


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def save(content, name="web.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def links_of():
    """A web's links as sorted `A>B` or `A>B:2` texts."""

    def links(web):
        weights = (
            [""] * len(web.sources) if web.weights is None else [f":{w:g}" for w in web.weights]
        )
        ends = zip(web.sources, web.targets, weights, strict=True)
        return " ".join(sorted(f"{web.ids[i]}>{web.ids[j]}{weight}" for i, j, weight in ends))

    return links


def _write_workbook(path, sheets):
    """The least that makes an .xlsx file, from each sheet's rows."""
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listing = relations = ""
    with zipfile.ZipFile(path, "w") as book:
        for k, (name, rows) in enumerate(sheets.items(), 1):
            listing += f'<sheet name="{name}" sheetId="{k}" r:id="r{k}"/>'
            target = f'Target="worksheets/{k}.xml"'
            relations += f'<Relationship Id="r{k}" Type="{kinds}/worksheet" {target}/>'
            cells = [
                [
                    f'<c t="inlineStr"><is><t>{x}</t></is></c>'
                    if isinstance(x, str)
                    else f"<c><v>{x}</v></c>"
                    for x in row
                ]
                for row in rows
            ]
            data = "".join(f"<row>{''.join(row)}</row>" for row in cells)
            book.writestr(
                f"xl/worksheets/{k}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>"
            )
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kinds}"><sheets>{listing}</sheets></workbook>'
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{relations}</Relationships>")
        root = f'<Relationship Id="r" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")


@pytest.fixture
def write_workbook():
    return _write_workbook
