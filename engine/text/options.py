"""The choices that turn words into terms, and terms into weights."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from os import PathLike
from typing import Literal, get_args

from ..errors import EigensurfError, FileError
from ..wording import listed
from .words import is_han, split
lazy from ..files import read_text

Scheme = Literal["binary", "counts", "tf-idf", "smooth-tf-idf", "bm25"]

RUNNING_MIN_LENGTH = 3


@cache
def built_in_stop_words() -> frozenset[str]:
    return _words_of_list(
        files("eigensurf.resources").joinpath("stop-words.txt").read_text("utf-8")
    )


def read_stop_words(path: str | PathLike[str]) -> frozenset[str]:
    """The words of a file, however they are divided. `#` and `|` start comments."""
    words = _words_of_list(read_text(path))
    if not words:
        raise FileError(path, "there are no words in this list of stop words.")
    return words


def _words_of_list(text: str) -> frozenset[str]:
    lines = [line.partition("#")[0].partition(" |")[0] for line in text.splitlines()]
    return frozenset(split([" ".join(line for line in lines if not line.startswith("|"))])[0])


@dataclass(frozen=True)
class TermOptions:
    """Which words become terms. Declared keywords always do.

    `min_length` None means 3 for a web with running text, and 1 for titles alone.
    """

    min_length: int | None = None
    stop_words: frozenset[str] = field(default_factory=built_in_stop_words, repr=False)
    stem: bool = False

    def __post_init__(self) -> None:
        if self.min_length is not None and self.min_length < 1:
            raise EigensurfError(f"The minimum length is 1 or more, not {self.min_length}.")
        if self.stop_words is not built_in_stop_words():
            words = frozenset(split([" ".join(self.stop_words)])[0])
            object.__setattr__(self, "stop_words", words)

    def shortest(self, running: bool) -> int:
        return self.min_length or (RUNNING_MIN_LENGTH if running else 1)

    def why_dropped(self, word: str, running: bool) -> str | None:
        """Why a folded word is no term, or None if it is one."""
        if word in self.stop_words:
            return "stop word"
        if len(word) < self.shortest(running) and not is_han(word):
            return f"under {self.shortest(running)} letters"
        return None


def dropped_words(reasons: Mapping[str, str | None]) -> str:
    """`“the” and “of” (stop words); “pi” (under 3 letters)`, from each word's reason."""
    groups = []
    for reason in dict.fromkeys(reasons.values()):
        words = [f"“{word}”" for word in reasons if reasons[word] == reason]
        plural = "s" * (reason == "stop word" and len(words) > 1)
        groups.append(f"{listed(words)} ({reason}{plural})")
    return "; ".join(groups)


@dataclass(frozen=True)
class Weighting:
    """How a count becomes a weight. `base` is that of the logarithm; `k1` and `b` are BM25's."""

    scheme: Scheme = "tf-idf"
    base: float = math.e
    k1: float = 1.5
    b: float = 0.75

    def __post_init__(self) -> None:
        if self.scheme not in get_args(Scheme):
            known = ", ".join(get_args(Scheme))
            raise EigensurfError(f"The weighting is one of {known}; not {self.scheme!r}.")
        if not 1 < self.base < math.inf:
            raise EigensurfError(f"The base of the logarithm must be above 1, not {self.base:g}.")
        if not (0 <= self.k1 < math.inf and 0 <= self.b <= 1):
            raise EigensurfError("BM25 needs k1 of 0 or more, and b from 0 to 1.")
