"""Make this example: `python data/python-docs/make.py [FOLDER]`.

FOLDER holds the HTML documentation. The default is where Debian's python3.11-doc puts it.
"""

import gzip
import math
import re
import sys
from collections import Counter
from pathlib import Path

import polars as pl

from eigensurf.engine import load  # pyright: ignore[reportMissingImports]

KEYWORDS = 12
HERE = Path(__file__).parent


def chief_keywords(texts: list[str]) -> list[list[str]]:
    """Each page's words of highest √tf × log(N / df), among those on 2 pages or more."""
    counts = [Counter(re.findall(r"\b[a-z]{3,20}\b", text.lower())) for text in texts]
    df = Counter(word for page in counts for word in page)
    chief = []
    for page in counts:
        weight = {
            word: math.sqrt(tf) * math.log(len(texts) / df[word])
            for word, tf in page.items()
            if 2 <= df[word] <= len(texts) / 2
        }
        chief.append(sorted(weight, key=lambda word: (-weight[word], word))[:KEYWORDS])
    return chief


def save(name: str, text: str) -> None:
    (HERE / name).write_bytes(gzip.compress(text.encode(), mtime=0))


def main(folder: str = "/usr/share/doc/python3.11/html") -> None:
    web = load(folder)
    ids = web.pages["id"].str.strip_suffix(".html")
    links = web.adjacency().tocoo()
    save("links.csv.gz", pl.DataFrame({"from": ids[links.row], "to": ids[links.col]}).write_csv())
    titles = web.labels.str.replace(r" — Python [\d.]+ documentation$", "")
    sections = ids.str.extract("^([^/]+)/").fill_null("general")
    pages = pl.DataFrame({"id": ids, "title": titles, "section": sections})
    save("pages.csv.gz", pages.write_csv())
    keywords = chief_keywords(web.pages["text"].fill_null("").to_list())
    lines = (f"{page}: {', '.join(words)}\n" for page, words in zip(ids, keywords, strict=True))
    save("keywords.txt.gz", "".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
