"""Clean files are never harmed by the rules that untidy ones need."""

import random

import numpy as np
import polars as pl
import pytest

from eigensurf.engine.errors import FileError
from eigensurf.engine.files import open_web, write_table, write_web
from eigensurf.engine.network import Network

WORDS = ["home", "about", "news", "shop", "blog", "contact", "help", "team", "jobs", "faq", "map"]
KNOWN = ["Total", "End", "Source", "Page", "Links", "to", "n", "e", "from", "Target", "id", "Sum"]
NAMES = ["New York", "Alfa Romeo", "Our team", "Route 66", "Ash", "Bay of Fundy", "Web 2", "Oak"]
NAMES += ["How to apply", "Page 1", "Page 2", "Elm"]
TERMS = ["ash", "bat", "car", "dog", "elm", "fig", "alfa romeo", "1984", "x"]
POOLS = {
    "from 0": [str(k) for k in range(14)],
    "from 1": [str(k) for k in range(1, 15)],
    "letters": list("ABCDEFGHIJKL"),
    "small letters": list("abcdefijnpuv"),
    "words": [*WORDS, "search"],
    "names": NAMES,
    "addresses": [f"https://example.org/{word}" for word in ["", *WORDS]],
    "known words": KNOWN + WORDS[:4],
}
HEADERS = [("source", "target", "weight"), ("From", "To", "Weight")]
CASES = 40


def random_web(rng, pool):
    """The ids that have links, and the rows of a link list."""
    n = rng.randint(1, 12)
    ids = rng.sample(pool[: n + 2] if pool[0].isdigit() else pool, n)
    weights = rng.choice([None, None, ["1", "2", "3"], ["0.5", "1", "2.25", "10"]])
    pairs = [(rng.choice(ids), rng.choice(ids)) for _ in range(rng.randint(1, 30))]
    if rng.random() < 0.5:
        pairs = list(dict.fromkeys(pair for pair in pairs if pair[0] != pair[1])) or pairs[:1]
    if rng.random() < 0.5:
        pairs.sort()
    rows = [(*pair, rng.choice(weights)) if weights else pair for pair in pairs]
    return sorted({page for pair in pairs for page in pair}), rows


def table(rows, mark, header=None):
    rows = [header[: len(rows[0])], *rows] if header else rows
    cells = [[f'"{cell}"' if mark in cell else cell for cell in row] for row in rows]
    return "".join(f"{mark.join(row)}\n" for row in cells)


def outcome(*paths, **more):
    try:
        return open_web(*paths, **more)
    except FileError as refusal:
        return refusal


@pytest.mark.parametrize("pool", POOLS)
def test_link_lists(pool, saved, links_of):
    rng, faults = random.Random(pool), []
    for _ in range(CASES):
        ids, rows = random_web(rng, POOLS[pool])
        mark, header = rng.choice(",;\t "), rng.choice([None, None, *HEADERS])
        text = table(rows, mark, header)
        wanted = " ".join(sorted(f"{a}>{':'.join(rest)}" for a, *rest in rows))
        opened = outcome(saved(text))
        if isinstance(opened, FileError):
            faults.append((text, str(opened)))
            continue
        # Without a header, some lists are also a matrix, or start with a count or a header.
        asked = opened.questions and not header
        if not asked and (sorted(opened.web.ids), links_of(opened.web)) != (ids, wanted):
            faults.append((text, opened.summary))
    assert not faults


@pytest.mark.parametrize("pool", POOLS)
def test_page_and_keyword_files(pool, saved):
    rng, faults = random.Random(pool), []
    for _ in range(CASES // 2):
        ids, rows = random_web(rng, POOLS[pool])
        links = saved(table(rows, ",", HEADERS[0]), "links.csv")
        rng.shuffle(ids)
        mark, headed = rng.choice(",;\t "), rng.random() < 0.5
        titles = {page: rng.choice([*NAMES, "Home", "1984 (novel)"]) for page in ids}
        terms = {page: rng.sample(TERMS, rng.randint(1, 3)) for page in ids}
        terms[ids[-1]] = rng.sample(TERMS, 2)  # Without any comma, `alfa romeo` is two terms.
        header = ("page", "keyword") if headed else None
        keyword_forms = [
            "".join(f"{page}: {', '.join(terms[page])}\n" for page in ids),
            table([(page, term) for page in ids for term in terms[page]], mark, header),
            table([(page, *terms[page]) for page in ids], mark),
        ]
        page_text = table(list(titles.items()), mark, ("id", "title") if headed else None)
        for role, column, text, wanted in (
            ("pages", "title", page_text, titles),
            ("keywords", "keywords", rng.choice(keyword_forms), terms),
        ):
            opened = outcome(links, **{role: saved(text, "side.txt")})
            if isinstance(opened, FileError):
                faults.append((text, str(opened)))
            elif (found := {x["id"]: x.get(column) for x in opened.web.pages.to_dicts()}) != wanted:
                faults.append((text, {k: x for k, x in found.items() if x != wanted.get(k)}))
    assert not faults


@pytest.mark.parametrize(
    "text",
    [
        "from,to\n1,2\n2,3\nTotal,2\n",
        "1 2\n2 3\nEND\n",
        "1 -> 2\n2 -> 3\nend\n",
        "1 2\n2 3\n-1 -1\n",
        "1 2\n2 3\n-1\n",
        "3\n1 2\n2 3\n-1 -1\n",
    ],
)
def test_a_closing_line_is_skipped(text, saved, links_of):
    opened = open_web(saved(text))
    assert (opened.web.size, links_of(opened.web), opened.questions) == (3, "1>2 2>3", ())
    assert "last line" in opened.notes[0]


@pytest.mark.parametrize("text", ["A,B\nB,A\nTotal,7\n", "Start,Middle\nMiddle,Start\nEnd\n"])
def test_what_may_be_a_closing_line_is_asked_about(text, saved):
    opened = open_web(saved(text))
    assert "delete it" in opened.questions[0]
    assert not open_web(saved(text), choices=opened.choices).questions


@pytest.mark.parametrize(
    ("cells", "values"),
    [("1.200 35", ["1.200", "35"]), ("1.200 0.5", [1.2, 0.5]), ("1.200 3,5", [1200, 3.5])],
)
def test_a_point_that_may_mark_thousands(cells, values, saved):
    opened = open_web(saved("id;title;visits\nA;Ash;{}\nB;Elm;{}\n".format(*cells.split())))
    assert opened.web.pages["visits"].to_list() == values
    assert bool(opened.notes) == (values[0] == "1.200")


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_exported_ids_keep_their_spaces(suffix, tmp_path, links_of):
    ids = ["A", " A", "A ", "' A '", " =1", "'=1'", " ", "END"]
    web = Network(pl.DataFrame({"id": ids}), np.arange(6), np.arange(1, 7))
    links, pages = tmp_path / f"links{suffix}", tmp_path / f"pages{suffix}"
    write_web(web, links)
    write_table(web.pages, pages)
    again = open_web(links, pages).web
    assert (list(again.ids), links_of(again)) == (ids, links_of(web))


@pytest.mark.parametrize("text", ["id;visits\nA;1.200\nB;15.300\n", "A;B;1.234\nB;A;15\n"])
def test_points_among_semicolons_are_asked_about(text, saved):
    assert "decimal point" in open_web(saved(text)).questions[0]


@pytest.mark.parametrize("pages", ["id\nNew York\nAsh\n", "New York,A city\nAsh,A tree\nEND\n"])
def test_a_page_file_adds_no_header_and_no_closing_line(pages, saved):
    web = open_web(saved("New York,Ash\n"), saved(pages, "pages.csv")).web
    assert list(web.ids) == ["New York", "Ash"]


def test_a_first_page_called_index(saved, links_of):
    assert links_of(open_web(saved("index,about\nabout,news\n")).web) == "about>news index>about"


def test_matrix_labels_in_another_case_are_refused(saved):
    with pytest.raises(FileError, match="“Home” has no column"):
        open_web(saved(",HOME,NEWS\nHome,0,1\nNews,1,0\n"))


@pytest.mark.parametrize(
    ("source", "size", "links"),
    [
        ([("a", "b"), ("b", "c")], 3, "a>b b>c"),
        ([["a", "b", 2], ["b", "a"]], 2, "a>b:2 b>a:1"),
        ([(1, 2), (2, 3)], 3, "1>2 2>3"),
        ([[0, 2], [0, 0]], 2, "0>1:2"),
        ({"a": ["b"], "b": "home", "c": []}, 4, "a>b b>home"),
        ({"a": {"b": 0.5}}, 2, "a>b:0.5"),
    ],
)
def test_lists_and_dictionaries(source, size, links, links_of):
    web = open_web(source).web
    assert (web.size, links_of(web)) == (size, links)


def test_keywords_parted_by_spaces_are_said_to_be(tmp_path):
    links, keywords = tmp_path / "links.csv", tmp_path / "keywords.txt"
    links.write_text("A,B\nB,A\n")
    keywords.write_text("A: alfa romeo\nB: oak\n")
    opened = open_web(links, keywords=keywords)
    assert opened.web.pages["keywords"].to_list() == [["alfa", "romeo"], ["oak"]]
    assert "each word is one" in " ".join(opened.notes)


def test_a_guessed_encoding_is_named(tmp_path):
    path = tmp_path / "links.csv"
    for encoding, named in (("cp1252", True), ("utf-8", False), ("utf-16", False)):
        path.write_text("from,to\nMálaga,España\n", encoding)
        assert ("save it as UTF-8" in " ".join(open_web(path).notes)) == named
