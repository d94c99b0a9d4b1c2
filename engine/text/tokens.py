"""From the text of a query to its operators, brackets and terms."""

import re
from dataclasses import dataclass
from string import punctuation
from urllib.parse import unquote

from .index import Index
from .tree import Term
from .words import keyword_forms, split

QUOTES = '"“”„«»'
_PIECE = re.compile(rf"[{QUOTES}][^{QUOTES}]*[{QUOTES}]?|[(),;]|[^\s(),;{QUOTES}]+")
_OPERATORS = {
    "and": "AND", "&": "AND", "&&": "AND", "but": "BUT", "or": "OR", "|": "OR", "||": "OR",
    "not": "NOT", "(": "(", ")": ")",
}  # fmt: skip
_LONGEST_KEYWORD = 12

Token = Term | str
"""A term, a bracket, or an operator in capitals."""


@dataclass(frozen=True)
class _Piece:
    text: str
    start: int
    end: int

    @property
    def quoted(self) -> bool:
        return self.text[0] in QUOTES

    @property
    def operator(self) -> str | None:
        return _OPERATORS.get(self.text.lower())


def tokens_of(query: str, index: Index) -> tuple[list[Token], str | None]:
    """The tokens, and the fault if a quote is left open."""
    pieces = [_Piece(found[0], *found.span()) for found in _PIECE.finditer(query)]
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
            shown = " ".join(piece.text.strip(QUOTES).split())
            shown = shown if len(words[at]) > 1 else shown.strip(punctuation)
            tokens.append(Term(shown, tuple(words[at]), -1, piece.quoted, span))
        at += 1
    last = pieces[-1] if pieces else None
    if last and last.quoted and (len(last.text) == 1 or last.text[-1] not in QUOTES):
        return tokens, "A quote is not closed."
    return tokens, None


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
        if operators:
            sides = [(start, operators[0]), (operators[-1] + 1, end)]
            if all(a == b or (a, b) in keywords for a, b in sides):
                continue
        return end, keywords[start, end]
    return None
