import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Network, load, pagerank, search
from eigensurf.engine.errors import Cancelled
from eigensurf.engine.text import TermOptions, batches, complete, match, term_document
from eigensurf.engine.text.tokens import plain_words
from support import course_web, real_data

TREES = course_web()
CARS = Network.from_links(
    [],
    keywords={
        "a": ["Alfa Romeo", "Škoda", "C++"],
        "b": ["Alfa", "Rolls-Royce", "C"],
        "c": ["Black and Decker", "Mercury (planet)", "not"],
        "d": ["skoda", "Salt", "C#", "AT&T", "-1"],
        "e": ["Salt and Pepper"],
        "f": ["Pepper", "Salt"],
    },
    titles={"a": "Italian cars", "b": "Salt flats"},
)


def titled(*titles):
    return Network.from_links([], titles=dict(zip("abcdefgh", titles, strict=False)))


def written(*texts):
    return Network(pl.DataFrame({"id": list("abcdefgh"[: len(texts)]), "text": texts}))


def found(web, query, **options):
    return "".join(np.array(web.ids)[match(web, query, **options).hits])


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ("Cherry", "DHAKE"),
        ("Hickory AND Oak", "EC"),
        ("Pine OR Willow", "JHBILE"),
        ("Redwood BUT NOT Eucalyptus", "FBGK"),
    ],
)
def test_published_queries(query, pages):
    assert "".join(search(TREES, query, alpha=1).ids) == pages


def test_hits_carry_their_pagerank():
    ranking = pagerank(TREES)
    result = search(TREES, "redwood not eucalyptus", ranking=ranking)
    assert [(hit.id, hit.rank) for hit in result] == [("F", 4), ("B", 6), ("G", 8), ("K", 10)]
    assert result[0].score == pytest.approx(0.1002, abs=5e-5)
    assert [hit.id for hit in result[1:3]] == ["B", "G"]
    assert repr(result) == "<4 pages: “F”, “B”, “G” and 1 more>"
    assert search(TREES, "redwood not eucalyptus", top=2).ids == ["F", "B"]


def test_wisconsin():
    folder = real_data("wisconsin")
    web = load(folder / "wisconsin_edges.csv", pages=folder / "wisconsin_nodes.csv")
    words = [set("".join(c if c.isalnum() else " " for c in t.lower()).split()) for t in web.labels]
    expected = [row for row, has in enumerate(words) if "county" in has and "list" not in has]
    result = search(web, "county AND NOT list")
    assert sorted(result.rows) == expected
    assert (np.diff(result.scores) <= 1e-12).all()


@pytest.mark.parametrize(
    ("query", "understood"),
    [
        ("oak or ash and not pine", "Oak OR (Ash AND NOT Pine)"),
        ("oak ash, pine", "Oak OR Ash OR Pine"),
        ("(oak ash) But Not pine", "(Oak OR Ash) AND NOT Pine"),
        ("NOT oak AND ash", "NOT Oak AND Ash"),
        ("not (oak || ash) && elm", "NOT (Oak OR Ash) AND ELM"),
        ("not not oak", "Oak"),
        ("oak or not ash", "Oak OR NOT Ash"),
        ("“oak” and 'ash'?", "Oak AND Ash"),
        ("oak&&!ash||pine", "(Oak AND NOT Ash) OR Pine"),
        ("[oak ∨ ash] ∧ ¬pine", "(Oak OR Ash) AND NOT Pine"),
        ("-pine oak ash", "(Oak OR Ash) AND NOT Pine"),
        ('oak –"ash" -(pine fir)', "Oak AND NOT Ash AND NOT (Pine OR Fir)"),
        ("-oak OR ash", "NOT Oak OR Ash"),
        ("oak AND -ash", "Oak AND NOT Ash"),
        ("+oak +ash", "Oak AND Ash"),
        ("oak - ash!", "Oak OR Ash"),
    ],
)
def test_grammar(query, understood):
    result = match(TREES, query)
    assert (result.understood, result.hint) == (understood, None)


def expressions():
    """Pairs of a query and the set of pages that it means."""
    pages = dict(TREES.pages.select("id", "keywords").iter_rows())
    terms = st.sampled_from(["Oak", "Ash", "Fir", "ELM"]).map(
        lambda term: (term, {page for page, has in pages.items() if term in has})
    )
    ways = {"AND": set.__and__, "or": set.__or__, "": set.__or__, "BUT NOT": set.__sub__}
    ways |= {"&&": set.__and__, "|": set.__or__, "&& !": set.__sub__}

    def join(a, word, b):
        return f"({a[0]} {word} {b[0]})", ways[word](a[1], b[1])

    return st.recursive(
        terms,
        lambda parts: (
            st.builds(join, parts, st.sampled_from(list(ways)), parts)
            | parts.map(lambda part: (f"(NOT {part[0]})", set(pages) - part[1]))
        ),
        max_leaves=6,
    )


@given(expressions())
def test_queries_are_set_algebra_and_read_back_as_understood(case):
    query, pages = case
    assert set(found(TREES, query)) == pages
    assert set(found(TREES, match(TREES, query).understood)) == pages


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("oak AND", "AND needs a term after it."),
        ("oak but", "BUT NOT needs a term after it."),
        ("oak AND NOT", "NOT needs a term after it."),
        ("oak OR", "OR needs a term after it."),
        ("AND oak", "AND needs a term before it."),
        ("(oak", "A bracket is not closed."),
        ("oak)", "A closing bracket has no opening one."),
        ("oak AND ()", "The brackets are empty."),
        ('"oak', "A quote is not closed."),
    ],
)
def test_a_half_typed_query_gives_the_complete_part(query, hint):
    assert (found(TREES, query), match(TREES, query).hint) == ("CEGJL", hint)
    with pytest.raises(EigensurfError, match=hint):
        search(TREES, query)


@pytest.mark.parametrize("query", ["", " ", "NOT", "?!", "(" * 3000, "oak " * 3000])
def test_nothing_to_evaluate(query):
    result = match(TREES, query)
    assert not result.valid
    assert not result.hits.any()
    with pytest.raises(EigensurfError):
        search(TREES, query)


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(
            [*"()\" ,&\\*[-+!|'\ud800", "and", "NOT", "or", "but", "salt", "alfa", "the"]
        )
        | st.text(max_size=3),
        max_size=8,
    ),
    st.sampled_from([CARS, written("the salt", None), Network.from_links([])]),
    st.sampled_from(["", " "]),
)
def test_no_query_raises(pieces, web, gap):
    query = gap.join(pieces)
    assert match(web, query).hits.shape == (web.size,)
    assert len(complete(web, query)) <= 8


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ("alfa romeo", "a"),
        ('"ALFA  ROMEO"', "a"),
        ("alfa", "b"),
        ("alfa romeo alfa", "ab"),
        ("SKODA", "ad"),
        ("rolls royce", "b"),
        ("c++", "a"),
        ("c", "b"),
        ("c# or at&t", "d"),
        ("black and decker", "c"),
        ("(mercury (planet))", "c"),
        ("salt and pepper", "f"),
        ('"salt and pepper"', "e"),
        ('"not"', "c"),
        ("not salt", "abce"),
        ("romeo", ""),
        ("-1", "d"),
        ("c++|c", "ab"),
        ("salt -pepper", "d"),
    ],
)
def test_keywords_are_whole_terms(query, pages):
    assert found(CARS, query) == pages


def test_titles_serve_only_words_that_are_no_keyword():
    assert found(CARS, "salt") == "df"
    assert found(CARS, "italian") == "a"
    assert "titles were searched" in match(CARS, "italian").hint


def test_titles_are_searched_by_whole_words():
    web = titled(
        "List of Cafés", "Highway 7", "Listing, Straße", "New York", "York, new", "北京大学"
    )
    cases = {
        "list": "a",
        "CAFES": "a",
        "of": "a",
        "7": "b",
        "strasse": "c",
        "new york": "de",
        '"new york"': "d",
        "new-york": "d",
        "北京": "f",
        "京北": "",
    }
    assert {query: found(web, query) for query in cases} == cases


def test_signs_and_apostrophes_in_titles():
    web = titled("C++11 tips", "C# tips", "tips on C, abc#", "O'Brien’s e-mail", "print() or email")
    cases = {
        "c++": "a",
        "C#": "b",
        "c": "c",
        "abc": "c",
        '"c# tips"': "b",
        "o’brien's": "d",
        "‘tips on’": "c",
        "print()": "e",
    }
    assert {query: search(web, query).ids for query in cases} == {q: [*p] for q, p in cases.items()}
    assert match(web, "tips/c").suggestions == ("tips AND c",)
    assert match(titled("email"), "e-mail").suggestions == ("email",)
    assert "no wildcard" in match(web, "tip*").hint


@given(st.text("ab -+!&|'‘\"([,∧", max_size=12))
def test_plain_words_have_no_operators(text):
    result = match(titled("a b"), plain_words(f"b {text}"))
    assert result.fault is None
    assert " AND " not in result.understood
    assert "NOT " not in result.understood


def test_a_web_without_words_says_what_was_searched():
    assert "only page names" in match(Network.from_links([(1, 2)]), "oak").hint


def test_a_phrase_is_searched_in_batches_and_can_be_cancelled(monkeypatch):
    web = titled(*["of the oak", "the oak of"] * 4)
    monkeypatch.setattr(batches, "_BATCH_BYTES", 8)
    monkeypatch.setattr(batches, "THREADS", 2)
    assert found(web, '"of the"') == "aceg"

    def cancel_midway(share, label):
        if 0 < share < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        match(web, '"of the"', cancel_midway)


def test_the_query_box_needs_no_scipy_until_it_searches():
    code = "import sys; from eigensurf.engine.text import complete, match, read_queries; "
    subprocess.run([sys.executable, "-c", code + "assert 'scipy' not in sys.modules"], check=True)


def test_no_phrase_runs_from_the_title_into_the_text():
    web = Network(
        pl.DataFrame({"id": ["a", "b"], "title": ["New", ""], "text": ["York", "New York"]})
    )
    assert found(web, '"new york"') == "b"


def test_beside_running_text_a_keyword_is_also_a_phrase_and_commas_part_it():
    pages = {"id": ["a", "b", "c"], "text": ["", "a red oak", "oak"]}
    web = Network(pl.DataFrame({**pages, "keywords": [["Red Oak"], [], []]}))
    assert (found(web, "red oak"), found(web, "red, oak")) == ("ab", "abc")
    assert "one keyword" in match(web, "red oak").hint


def test_ids_are_split_into_words():
    web = Network.from_links([], ["%C3%89douard_Manet", "http://www.uni.edu/art/index.html"])
    assert match(web, "edouard AND manet").hits.tolist() == [True, False]
    assert match(web, "art AND uni.edu").hits.tolist() == [False, True]
    assert match(web, "%C3%89douard_Manet").hits.tolist() == [True, False]


def test_a_stop_word_in_running_text_is_dropped_only_beside_better_words():
    web = written("the dog", "the\ncat", "dogs")
    assert found(web, "the dog") == "a"
    assert "“the” (stop word)" in match(web, "the dog").hint
    for query in ("the", '"the" dog', "the OR dog"):
        assert found(web, query) == "ab"
    assert found(web, "dog", terms=TermOptions(stem=True)) == "ac"
    assert found(web, '"dog"', terms=TermOptions(stem=True)) == "a"


def test_an_unknown_term_suggests_whole_queries():
    result = match(TREES, "chery AND NOT (okk)")
    assert result.valid
    assert "“chery”" in result.hint
    assert result.suggestions[0] == "Cherry AND NOT (Oak)"
    assert match(CARS, "romeo").suggestions == ('"Alfa Romeo"',)
    assert search(TREES, "chery").ids == []


def test_completions():
    assert complete(TREES, "oak AND a") == ["oak AND Ash", "oak AND Aspen"]
    assert complete(CARS, "salt or alfa r")[0] == 'salt or "Alfa Romeo"'
    assert complete(CARS, '("alfa r')[0] == '("Alfa Romeo"'
    assert complete(titled("colt", "county", "county"), "co") == ["county", "colt"]
    assert complete(titled("order"), "x OR") == complete(TREES, "oak ") == []


def test_the_vectors_of_the_lecture():
    steps = term_document(TREES, ["Hickory AND Oak", "Redwood BUT NOT baobab"])
    matrix = steps.matrix.toarray()
    assert steps.terms[:2] + steps.terms[-1:] == ["Ash", "Aspen", "baobab"]
    for term, row in zip(steps.terms, matrix, strict=True):
        assert row.tolist() == [term in has for has in TREES.pages["keywords"].to_list()]
    both, but = steps.queries
    assert [steps.terms[k] for k in np.flatnonzero(both.q)] == ["Hickory", "Oak"]
    assert both.d.tolist() == (both.q @ matrix).tolist()
    assert ((both.d == 2) == both.match.hits).all()
    assert np.flatnonzero(but.q_not).tolist() == [18]


def test_under_stemming_a_word_has_a_row_for_all_its_forms():
    steps = term_document(written("dog", "dogs", "cat"), ["dog cat"], TermOptions(stem=True))
    assert steps.terms == ["cat", "dog", "dogs", "dog (all forms)"]
    assert steps.queries[0].d.tolist() == [1, 1, 1]


def test_a_cancelled_index_is_built_again():
    def cancel(share, label):
        raise Cancelled

    web = titled("oak")
    with pytest.raises(Cancelled):
        match(web, "oak", cancel)
    assert found(web, "oak") == "a"
