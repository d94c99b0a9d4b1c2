"""From text to words: the one definition of a word, for pages and queries alike."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

import polars as pl
lazy from Stemmer import Stemmer

# Chinese is written without spaces, so each character is a word and a query of several a phrase.
# C++ and C# keep their signs, or no query could tell them from C.
WORD = r"\p{Han}|[cC]\+\+|[cCfF]#(?-u:\B)|[\p{L}\p{N}\p{M}--\p{Han}]+"

BETWEEN_FIELDS = " · "
"""Joins a page's title, text and keywords. No phrase runs across it."""

# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = {
    "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i",
    "ς": "σ", "’": "'", "\xad": "",
}  # fmt: skip


def folded(text: pl.Expr) -> pl.Expr:
    """The text in lower case and without accents."""
    bare = text.str.normalize("NFKD").str.to_lowercase().str.replace_all("[\u0300-\u036f]", "")
    return bare.str.replace_many(_PLAIN).str.normalize("NFC")


def words_in(text: pl.Expr) -> pl.Expr:
    """The list of the text's folded words."""
    return folded(text).str.extract_all(WORD)


def keyword_form(text: pl.Expr) -> pl.Expr:
    """What two spellings of one keyword share. Punctuation stays: C, C++ and C# are three."""
    return folded(text).str.replace_all(r"[\s_]+", " ").str.strip_chars()


def split(texts: Sequence[str]) -> list[list[str]]:
    """The folded words of each of a few texts."""
    frame = pl.Series("text", texts, pl.String).to_frame()
    return frame.select(words_in(pl.col("text"))).to_series().to_list()


def keyword_forms(texts: Sequence[str]) -> list[str]:
    frame = pl.Series("text", texts, pl.String).to_frame()
    return frame.select(keyword_form(pl.col("text"))).to_series().to_list()


def phrase_pattern(words: Sequence[str]) -> str:
    """A pattern that finds these folded words, whole and in this order, in a folded text."""
    gap = r"[^\p{L}\p{N}\p{M}]"
    edge = rf"(?:^|$|{gap}|\p{{Han}})"
    gap = gap.replace("]", f"{BETWEEN_FIELDS.strip()}]")
    pattern, after_han = "", False
    for word in words:
        han = is_han(word)
        if pattern:
            pattern += gap + ("*" if han or after_han else "+")
        elif not han:
            pattern = edge
        pattern, after_han = pattern + re.escape(word), han
    return pattern if after_han else pattern + edge


def is_han(word: str) -> bool:
    return len(word) == 1 and ("\u3400" <= word <= "\u9fff" or word >= "\U00020000")


def percent_decoded(names: pl.Series) -> pl.Series:
    """`Caf%C3%A9` as `Café`."""
    encoded = names.str.contains("%[0-9A-Fa-f]{2}").arg_true()
    if encoded.is_empty():
        return names
    return names.clone().scatter(encoded, [unquote(name) for name in names.gather(encoded)])


def stems(words: Sequence[str]) -> list[str]:
    """Each word's English Snowball stem."""
    # A stemmer serves one thread, and its cache only slows a list of distinct words.
    stemmer = Stemmer("english", 0)
    # It keeps the GIL, so short calls let the window draw in between.
    batches = (words[start : start + 2000] for start in range(0, len(words), 2000))
    return [stem for batch in batches for stem in stemmer.stemWords(batch)]
