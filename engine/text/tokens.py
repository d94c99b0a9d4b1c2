"""From the text of a query to its operators, brackets and terms."""

import re
from dataclasses import dataclass
from string import punctuation
from urllib.parse import unquote

from .index import Index
from .tree import Term
from .words import keyword_forms, split

QUOTES = '"“”„«»'
_APART = rf"\s()\[\]{{}},;|∧∨¬{QUOTES}"
_PIECE = re.compile(
    rf"""(?P<quoted>[{QUOTES}][^{QUOTES}]*[{QUOTES}]?
        | ['‘][^'‘’\s]+\s[^'‘’]*['’](?!\w))    # Single quotes, where they are no apostrophes.
    | [-–−+!~](?=[\w(\[{QUOTES}'‘])            # A sign before a term.
    | && | \|\|
    | (?:(?!&&)[^{_APART}])+(?:\(\))?          # A word, AT&T or print().
    | \S""",
    re.VERBOSE,
)
_SPELLINGS = {
    "AND": "and & && ∧", "OR": "or | || ∨", "NOT": "not ! ~ ¬", "BUT": "but",
    "(": "( [ {", ")": ") ] }", "-": "- – −", "+": "+",
}  # fmt: skip
_OPERATORS = {typed: name for name, ways in _SPELLINGS.items() for typed in ways.split()}
_LONGEST_KEYWORD = 12

type Token = Term | str
"""A term, a bracket, a sign (`-`, `+`), or an operator in capitals."""


@dataclass(frozen=True)
class _Piece:
    text: str
    start: int
    end: int
    quoted: bool
    operator: str | None


def _pieces(query: str) -> list[_Piece]:
    pieces = []
    for found in _PIECE.finditer(query):
        operator = _OPERATORS.get(found[0].lower())
        # A sign counts only where it is joined to its term: `Oak - a tree` has a dash.
        if operator in ("-", "+") and not query[found.end() : found.end() + 1].strip():
            operator = None
        pieces.append(_Piece(found[0], *found.span(), bool(found["quoted"]), operator))
    return pieces


def plain_words(text: str) -> str:
    """A sentence without what the grammar would take for operators."""
    text = re.sub(rf"[{QUOTES}]|(?<!\w)['‘]", " ", text)
    return " ".join(p.text for p in _pieces(text) if not p.operator and p.text not in ",;")


def tokens_of(query: str, index: Index) -> tuple[list[Token], str | None]:
    """The tokens, and the fault if a quote is left open."""
    pieces = _pieces(query)
    words = split([unquote(piece.text) for piece in pieces])
    keywords = _keyword_runs(query, pieces, words, index)
    tokens: list[Token] = []
    at = 0
    while at < len(pieces):
        piece = pieces[at]
        if run := _longest_run(at, pieces, keywords):
            end, row = run
            span = (piece.start, pieces[end - 1].end)
            run_words = tuple(word for part in words[at:end] for word in part)
            tokens.append(Term(index.keywords.spellings[row], run_words, row, piece.quoted, span))
            at = end
            continue
        if piece.operator:
            tokens.append(piece.operator)
        elif words[at]:
            span = (piece.start, piece.end)
            shown = " ".join(piece.text.strip(QUOTES + "'‘’").split())
            if len(words[at]) == 1:
                shown = shown.strip("".join(set(punctuation) - set(words[at][0])))
            tokens.append(Term(shown, tuple(words[at]), -1, piece.quoted, span))
        at += 1
    return tokens, "A quote is not closed." if quote_is_open(query) else None


def quote_is_open(query: str) -> bool:
    return sum(map(query.count, QUOTES)) % 2 == 1


def _keyword_runs(
    query: str, pieces: list[_Piece], words: list[list[str]], index: Index
) -> dict[tuple[int, int], int]:
    """The keyword row of each run `pieces[start:end]` that spells one."""
    if not len(index.keywords):
        return {}
    runs = [
        (start, end)
        for start in range(len(pieces))
        for end in range(start + 1, min(start + _LONGEST_KEYWORD, len(pieces)) + 1)
        if end == start + 1 or not any(piece.quoted for piece in pieces[start:end])
    ]
    typed = [query[pieces[start].start : pieces[end - 1].end].strip(QUOTES) for start, end in runs]
    found = {}
    for (start, end), form in zip(runs, keyword_forms(typed), strict=True):
        row = index.keyword_rows.get(form, -1)
        # Without its punctuation a run may still name a keyword, but must not swallow a comma
        # or a bracket, and C++ must not become C.
        if row < 0 and all(words[start:end]) and not form.endswith(("+", "#")):
            bare = " ".join(word for part in words[start:end] for word in part)
            row = index.bare_keywords.get(bare, -1)
        if row >= 0:
            found[start, end] = row
    return found


def _longest_run(
    start: int, pieces: list[_Piece], keywords: dict[tuple[int, int], int]
) -> tuple[int, int] | None:
    """The end and row of the longest keyword that starts here.

    `Salt and Pepper` is one keyword only while Salt and Pepper are not both keywords themselves.
    """
    for end in range(start + _LONGEST_KEYWORD, start, -1):
        if (start, end) not in keywords:
            continue
        operators = [at for at in range(start, end) if pieces[at].operator not in (None, "(", ")")]
        if end == start + 2 and pieces[start].end == pieces[start + 1].start:
            operators = []  # The sign of the keyword -1 is its own.
        if operators:
            sides = [(start, operators[0]), (operators[-1] + 1, end)]
            if all(a == b or (a, b) in keywords for a, b in sides):
                continue
        return end, keywords[start, end]
    return None
