"""Sentences with formulas in them, written once and set as HTML, typst or LaTeX.

A formula is Unicode with `_` and `^`: `x_(k+1) = G^Tx_k`. Brackets after either mark group, and an
em space parts two equations.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Literal

_TOKEN = re.compile(r"([_^])(?:\(([^()]*)\)|(.))|(\d[\d,]*\.?\d+|\d)|(.)", re.ASCII)
_POWER_OF_TEN = re.compile(r"(?<![\d.])(\d(?:\.\d+)?)e([-+])0*(\d+)")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
LATEX_SYMBOLS = {
    "α": r"\alpha",
    "ε": r"\varepsilon",
    "λ": r"\lambda",
    "−": "-",
    "×": r"\times",
    "≤": r"\le",
    "≥": r"\ge",
    "‖": r"\|",
    "∞": r"\infty",
    "±": r"\pm",
    "→": r"\to",
    "′": r"{}^{\prime}{}",
    "𝟏": r"\mathbf{1}",
    "\u2003": r"\qquad",
}


@dataclass(frozen=True)
class Span:
    text: str
    kind: Literal["text", "strong", "math"] = "text"


type Rich = tuple[Span, ...]


def one_line(text: str) -> str:
    """Users' text without line breaks and control characters."""
    return _UNPRINTABLE.sub(" ", text.encode(errors="replace").decode())


def breakable(text: str) -> str:
    """A long address has no space at which a line could end, so it gets invisible ones."""
    return re.sub(r"\S{24,}", lambda word: re.sub(r"(.{12})(?=.{4})", "\\1\u200b", word[0]), text)


def rich(template: str, *values: object) -> Rich:
    """`$…$` marks a formula, `*…*` stress, and `{}` the next value.

    Values are filled in after the marks are read, so users' text in them stays text.
    """
    spans, rest = [], list(values)
    for piece in filter(None, re.split(r"(\$[^$]*\$|\*[^*]*\*)", template)):
        kind = "math" if piece[0] == "$" else "strong" if piece[0] == "*" else "text"
        taken = [one_line(str(rest.pop(0))) for _ in range(piece.count("{}"))]
        spans.append(Span(piece.strip("$*").replace("'", "’").format(*taken), kind))
    return tuple(spans)


def plain(spans: Rich) -> str:
    return "".join(span.text for span in spans)


def _tokens(formula: str) -> Iterator[tuple[str, str]]:
    """(kind, text), where the kind is `_`, `^`, `number` or `sign`."""

    def power(found: re.Match[str]) -> str:
        factor = "" if found[1] == "1" else f"{found[1]} × "
        return f"{factor}10^({found[2].strip('+').replace('-', '−')}{found[3]})"

    for mark, group, single, number, sign in _TOKEN.findall(_POWER_OF_TEN.sub(power, formula)):
        yield (mark, group or single) if mark else ("number", number) if number else ("sign", sign)


def _set(formula: str, forms: dict[str, Callable[[str], str]], transpose: str) -> list[str]:
    return [
        transpose if token == ("^", "T") else forms[token[0]](token[1])
        for token in _tokens(formula)
    ]


def math_html(formula: str) -> str:
    def sign(text: str) -> str:
        special = {"𝟏": "<b>1</b>", " ": "&nbsp;", "‖": "||", "\u2003": "&nbsp;" * 8}
        return special.get(text) or (f"<i>{text}</i>" if text.isalpha() else escape(text))

    forms = {
        "_": lambda text: f"<sub>{math_html(text)}</sub>",
        "^": lambda text: f"<sup>{math_html(text)}</sup>",
        "number": str,
        "sign": sign,
    }
    return "".join(_set(formula, forms, "<sup>T</sup>"))


def math_typst(formula: str) -> str:
    special = {"𝟏": "bold(1)", "/": r"\/", " ": "", ",": r"\,", "\u2003": "wide", "′": "^prime"}
    forms = {
        "_": lambda text: f"_({math_typst(text)})",
        "^": lambda text: f"^({math_typst(text)})",
        "number": lambda text: f'"{text}"' if "," in text else text,
        "sign": lambda text: special.get(text, text),
    }
    parts = _set(formula, forms, "^(sans(upright(T)))")
    # Spaces keep letters apart, but typst would show them beside bars.
    joined = "".join(part if part[:1] in "_^" else f" {part}" for part in parts).strip()
    return re.sub(r"([|‖]) +(.+?) +\1", r"lr(\1\2\1)", joined)


def math_latex(formula: str) -> str:
    forms = {
        "_": lambda text: f"_{{{math_latex(text)}}}",
        "^": lambda text: f"^{{{math_latex(text)}}}",
        "number": lambda text: text.replace(",", "{,}"),
        "sign": lambda text: f"{LATEX_SYMBOLS[text]} " if text in LATEX_SYMBOLS else text,
    }
    return re.sub(" +", " ", "".join(_set(formula, forms, r"^{\mathsf{T}}"))).strip()


def html(spans: Rich) -> str:
    forms = {"text": escape, "strong": lambda text: f"<b>{escape(text)}</b>", "math": math_html}
    return "".join(forms[span.kind](span.text) for span in spans)
