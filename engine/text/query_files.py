"""Files of queries, and of judgements on which pages answer them."""

import re
from os import PathLike

from ..errors import FileError
from ..files import read_text
from .tokens import QUOTES

File = str | PathLike[str]


def read_queries(path: File) -> list[str]:
    """The queries of a file, one on each line. Those of a SMART file come as plain words."""
    text = read_text(path)
    if smart := _smart_queries(text):
        return [plain_words(query) for query in smart.values()]
    queries = [re.sub(r"^(\d+[.)]|[-*•])\s+", "", line) for _, line in _lines(text)]
    if not queries:
        raise FileError(path, "there are no queries in it.")
    return queries


def plain_words(text: str) -> str:
    """A sentence without what the query grammar would take for operators."""
    text = re.sub(rf"[()&|,;{QUOTES}]", " ", text)
    return " ".join(w for w in text.split() if w.lower() not in ("and", "or", "not", "but"))


def _lines(text: str) -> list[tuple[int, str]]:
    numbered = enumerate(map(str.strip, text.splitlines()), 1)
    return [(number, line) for number, line in numbered if line and not line.startswith("#")]


def _smart_queries(text: str) -> dict[str, str]:
    return {}
