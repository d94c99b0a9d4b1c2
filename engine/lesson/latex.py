"""A paper as one LaTeX file, for pdfLaTeX, LuaLaTeX or XeLaTeX. Figures are TikZ."""

import re
from dataclasses import asdict

import numpy as np

from ..picture.palette import LIGHT
from .blocks import Block, Eigenvalues, Matrix, Paper, Paragraph, Side, Table, WebFigure
from .drawing import Drawing, plot_of
from .matrices import adjacency, page_sides
from .notation import LATEX_SYMBOLS, Rich, math_latex, one_line
from .templates import filled

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "$#_%&{}"},
        # In braces, these start no ligature, and no option of a line break before them.
        **{sign: f"{{{sign}}}" for sign in "[]*-"},
        **{sign: f"\\ensuremath{{{command}}}" for sign, command in LATEX_SYMBOLS.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_LINE = 92
"""About how many characters of a table fit across the page."""


def escaped(text: str) -> str:
    return one_line(text).translate(_ESCAPES).replace(",,", ",{},")


def number(cell: str) -> str:
    """An entry of a matrix, for math mode."""
    if "/" in cell:
        return r"\tfrac{{{}}}{{{}}}".format(*cell.split("/"))
    return math_latex(cell)


def latex_of(paper: Paper) -> str:
    body = "\n\n".join(
        part
        for section in paper.sections
        for part in (rf"\section*{{{escaped(section.title)}}}", *map(_block, section.blocks))
    )
    texts = {"title": escaped(paper.title), "subtitle": escaped(paper.subtitle), "body": body}
    unusual = sorted({sign for text in texts.values() for sign in text if not sign.isascii()})
    colours = [
        rf"\definecolor{{{name.replace('_', '')}}}{{HTML}}{{{value[1:].upper()}}}"
        for name, value in asdict(LIGHT).items()
        if name in ("accent", "accent_soft", "hover", "muted", "faint", "track", "link", "hit")
    ]
    fallbacks = [rf"  \fallback{{{sign}}}{{{ord(sign):04X}}}" for sign in unusual]
    lines = {"colours": "\n".join(colours), "fallbacks": "\n".join(fallbacks)}
    return filled("paper.tex", {**texts, **lines})


def _spans(text: Rich) -> str:
    forms = {
        "text": escaped,
        "strong": lambda words: rf"\textbf{{{escaped(words)}}}",
        "math": lambda source: rf"\({math_latex(source)}\)",
    }
    return "".join(forms[span.kind](span.text) for span in text)


def _block(block: Block) -> str:
    match block:
        case Paragraph(text, "formula"):
            return rf"\[ {math_latex(text[0].text)} \]"
        case Paragraph(text, role):
            command = {"answer": r"\answer", "heading": r"\subsection*"}.get(role)
            return f"{command}{{{_spans(text)}}}" if command else _spans(text)
        case Eigenvalues():
            both = f"{_table(block.table)}\\hspace{{12mm}}%\n{_tikz(plot_of(block))}"
            return _display(block.table.caption, both)
        case Matrix():
            return _display(block.caption, _matrix(block))
        case Table():
            return _display(block.caption, _table(block))
        case WebFigure():
            return _display(block.caption, _web(block)) if block.problem.small else ""
        case _:
            return _display(block.caption, _tikz(plot_of(block)))


def _display(caption: Rich, body: str) -> str:
    return f"\\display{{{_spans(caption)}}}{{%\n{body}}}"


def _labels(side: Side) -> list[str]:
    return [
        rf"\{'marked' if k in side.marked else 'aside'}{{{escaped(text)}}}"
        for k, text in enumerate(side.labels)
    ]


def _matrix(block: Matrix) -> str:
    rows, columns = block.rows, block.columns
    cells = [[r"\zero" if c == "0" else number(c) for c in line] for line in block.cells]
    tops, sums = _labels(columns), [rf"\color{{muted}}{number(c)}" for c in columns.sums or ()]
    widest = dict.fromkeys([*tops, *sums, *(_widest(block, k) for k in range(len(tops)))])

    def array(kind: str, lines: list[list[str]]) -> str:
        body = " \\\\\n".join("  " + " & ".join(line) for line in lines)
        return f"\\begin{{array}}{{{kind}}}\n{body}\n\\end{{array}}"

    across = f"*{{{len(tops)}}}{{{'R' if block.values.dtype.kind == 'c' else 'E'}}}"
    beside = [[rf"\color{{muted}}{number(cell)}"] for cell in rows.sums or ()]
    lines = [
        f"& {array(across, [tops])} & " + rf"\aside{{{rows.sums_label}}}" * bool(beside),
        array("r", [[name] for name in _labels(rows)])
        + f" & \\left[{array(across, cells)}\\right] & "
        + (array("c", beside) if beside else ""),
    ]
    if sums:
        lines.append(rf"\aside{{{columns.sums_label}}} & {array(across, [sums])} &")
    tall = any("frac" in cell for line in cells for cell in line)
    body = " \\\\\n".join(lines)
    return (
        f"\\labelled{{{1.3 if tall else 1.05}}}{{{''.join(f'{{{w}}}' for w in widest)}}}{{{body}}}"
    )


def _widest(block: Matrix, column: int) -> str:
    texts = (line[column] for line in block.cells)
    return number(max(texts, key=lambda cell: max(map(len, cell.split("/")))))


def _table(block: Table) -> str:
    lengths = [max(len(line[k]) for line in block.cells) for k in range(len(block.align))]
    wrapping = sum(size for size, side in zip(lengths, block.align, strict=True) if side == "w")
    room = _LINE - sum(max(size, 6) + 2 for size in lengths) + wrapping
    kinds = [
        rf"P{{{max(size * room / wrapping, 6) / _LINE:.2f}\linewidth}}"
        if side == "w" and wrapping > room
        else side.replace("w", "l")
        for size, side in zip(lengths, block.align, strict=True)
    ]

    def cell(text: str) -> str:
        return r"\allowbreak{}".join(map(escaped, re.split(r"(?<=\S{8}[/._])", text)))

    lines = [
        r"\rowcolor{accentsoft}" * (k in block.marked) + " & ".join(map(cell, line)) + r" \\"
        for k, line in enumerate(block.cells)
    ]
    top = " & ".join(map(_spans, block.header)) + r" \\ \midrule"
    start, end = rf"\begin{{tabular}}{{{''.join(kinds)}}} \toprule", r"\bottomrule \end{tabular}"
    return "\n".join([start, top, *lines, end])


def _picture(lines: list[str]) -> str:
    start = r"\begin{tikzpicture}[x=1mm, y=-1mm, baseline=(current bounding box.center)]"
    return "\n".join([start, *lines, r"\end{tikzpicture}"])


def _tikz(drawing: Drawing) -> str:
    lines = []
    for shape in drawing.shapes:
        colour, at = shape["colour"], f"({shape.get('x')},{shape.get('y')})"
        if shape["kind"] == "stroke":
            pen = f"{colour}, line width={shape['width']}mm" + ", dashed" * shape["dashed"]
            lines.append(rf"\draw[{pen}] {' -- '.join(f'({x},{y})' for x, y in shape['points'])};")
        elif shape["kind"] == "dot":
            lines.append(rf"\fill[{colour}] {at} circle ({shape['radius']}mm);")
        elif shape["kind"] == "box":
            size = f"+({shape['width']},{shape['height']})"
            lines.append(rf"\fill[{colour}!{shape['shade']}] {at} rectangle {size};")
        else:
            anchor = {"left": "west", "right": "east"}.get(shape["side"], "center")
            lines.append(rf"\node[tick, anchor={anchor}] at {at} {{{_spans(shape['text'])}}};")
    return _picture(lines)


def _web(figure: WebFigure) -> str:
    """Named nodes and plain arrows, so that the reader can move them. Long names are numbers."""
    problem, n = figure.problem, figure.problem.web.size
    points = figure.positions - figure.positions.min(axis=0)
    scale = min(4.5, *(np.array([135, 80]) / np.maximum(points.max(axis=0), 1e-9)))
    sizes = 2 * scale * (np.ones(n) if figure.scores is None else np.sqrt(n * figure.scores))
    lines = []
    for row, name in zip(problem.pages, page_sides(problem)[1].labels, strict=True):
        x, y = scale * points[row]
        style = f"page, minimum size={max(sizes[row], 1):.1f}mm"
        lines.append(rf"\node[{style}] (p{row}) at ({x:.1f},{y:.1f}) {{{escaped(name)}}};")
    linked = adjacency(problem).toarray() > 0
    for i, j in np.argwhere(linked).tolist():
        way = "[loop above]" if i == j else "[bend left=12]" if linked[j, i] else ""
        lines.append(rf"\draw[arrow] (p{i}) to{way} (p{j});")
    return _picture(lines)
