"""A paper as a PDF. It reaches the typst template as JSON, so users' text is never markup."""

import json
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any

lazy import typst

from ..picture import graph_svg
from ..picture.palette import LIGHT
from .blocks import Block, Eigenvalues, Matrix, Paper, Paragraph, Side, Table, WebFigure
from .drawing import Drawing, plot_of
from .notation import Rich, breakable, math_typst
from .templates import template


@cache
def _fonts() -> Any:
    """The system's fonts serve scripts that typst's own lack."""
    return typst.Fonts(font_paths=[str(files("eigensurf.resources").joinpath("fonts"))])


def pdf_of(paper: Paper) -> bytes:
    sections = [
        {
            "title": section.title,
            "new_page": section.new_page,
            "blocks": list(map(_block, section.blocks)),
        }
        for section in paper.sections
    ]
    colours = {name: value for name, value in asdict(LIGHT).items() if isinstance(value, str)}
    data = {"title": paper.title, "subtitle": paper.subtitle, "sections": sections}
    compiler: Any = typst.Compiler(template("paper.typ").encode(), font_paths=_fonts())
    return compiler.compile(sys_inputs={"paper": json.dumps({**data, "colours": colours})})


def _spans(text: Rich) -> list[list[str]]:
    return [[s.kind, math_typst(s.text) if s.kind == "math" else s.text] for s in text]


def _block(block: Block) -> dict[str, Any]:
    match block:
        case Paragraph():
            return {"kind": block.role, "text": _spans(block.text)}
        case Eigenvalues():
            plane = _drawing(plot_of(block))
            return {"kind": "eigenvalues", "table": _block(block.table), "drawing": plane}
        case Matrix():
            sides = {"rows": _side(block.rows), "columns": _side(block.columns)}
            fractions = any("/" in cell for line in block.cells for cell in line)
            ragged = block.values.dtype.kind == "c"
            body = {"kind": "matrix", "cells": block.cells, **sides}
            texts = [*(cell for line in block.cells for cell in line), *(block.columns.sums or ())]
            parts = sorted({part for text in texts for part in text.split("/")}, key=len)
            widest = sorted(part for part in parts if len(part) == len(parts[-1]))
            body |= {"fractions": fractions, "ragged": ragged, "widest": [widest[0], widest[-1]]}
        case Table():
            body = {
                "kind": "table",
                "header": list(map(_spans, block.header)),
                "cells": [[breakable(cell) for cell in line] for line in block.cells],
                "align": list(block.align),
                "marked": sorted(block.marked),
            }
        case WebFigure():
            body = {"kind": "svg", "svg": web_svg(block)}
        case _:
            body = {"kind": "drawing", "drawing": _drawing(plot_of(block))}
    return {**body, "caption": _spans(block.caption)}


def _side(side: Side) -> dict[str, Any]:
    sums = {"sums": side.sums, "sums_label": side.sums_label}
    return {"labels": side.labels, "marked": sorted(side.marked), **sums}


def _drawing(drawing: Drawing) -> dict[str, Any]:
    shapes = [{**shape, "text": _spans(shape.get("text", ()))} for shape in drawing.shapes]
    return {"width": drawing.width, "height": drawing.height, "shapes": shapes}


def web_svg(figure: WebFigure) -> str:
    problem = figure.problem
    return graph_svg(
        problem.web,
        figure.scores,
        figure.positions,
        rules=problem.rules,
        alpha=problem.alpha,
        width=800,
        height=450 if problem.small else 620,
        legend=figure.scores is not None,
        mark_dangling=figure.scores is not None,
    )
