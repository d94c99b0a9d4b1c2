from collections import Counter
from math import log, sqrt

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Network, pagerank, search
from eigensurf.engine.text import (
    TermOptions,
    Weighting,
    batches,
    counting,
    excerpts,
    match,
    read_stop_words,
    related,
    vectors,
)
from support import course_web

WORDS = ["oak", "ash", "elm", "fir", "yew", "pine"]
ALL = TermOptions(min_length=1, stop_words=frozenset())


def written(*texts, **columns):
    ids = [str(k) for k in range(len(texts))]
    return Network(pl.DataFrame({"id": ids, "text": texts, **columns}))


def counts(web, row=0, **options):
    return dict(vectors(web, TermOptions(**options)).table(row).select("term", "tf").iter_rows())


def collections():
    texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join)
    return st.lists(texts, min_size=2, max_size=7)


WOOD = written("oak oak ash", "oak elm", "oak ash ash fir", "yew")


def test_the_dog():
    web = written("The dog wags his tail. I love the dog.")
    assert counts(web) == {"dog": 2, "wags": 1, "tail": 1, "love": 1}
    assert counts(web, min_length=4) == {"wags": 1, "tail": 1, "love": 1}
    assert counts(web, stop_words=frozenset(["DOG", "tail"])) == {
        "the": 2,
        "wags": 1,
        "his": 1,
        "love": 1,
    }


def test_a_stem_is_shown_as_its_commonest_word():
    web = written("computers computing", "computing")
    assert counts(web, stem=True) == {"computing": 2}


def test_declared_keywords_survive():
    keywords = [["The Who", "it", "Go", "running", "oak"], ["runs"]]
    web = Network.from_links([], keywords=dict(zip("ab", keywords, strict=True)))
    assert counts(web, stem=True, min_length=5) == dict.fromkeys(keywords[0], 1)
    mixed = written("oak", "elm", keywords=keywords)
    assert counts(mixed) == {"The Who": 1, "it": 1, "Go": 1, "running": 1, "oak": 2}
    assert {"The Who", "it", "Go", "running"} <= set(counts(mixed, stem=True))
    assert search(mixed, "it", order="relevance").scores[0] > 0


def test_a_file_of_stop_words(tmp_path):
    path = tmp_path / "stop.txt"
    path.write_text("# mine\nDer, die\r\n\nFÜR | a comment\n", "utf-16")
    assert read_stop_words(path) == {"der", "die", "fur"}


@given(
    st.lists(st.none() | st.text("ab É\n.", max_size=20), min_size=1, max_size=9), st.integers(1, 8)
)
def test_batches_count_as_plain_python_does(texts, table_bits):
    texts = ["a", *texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "_BATCH_BYTES", 16)
        patch.setattr(counting, "_BATCH_PIECES", 3)
        patch.setattr(counting, "_TABLE_BITS", table_bits)
        space = vectors(written(*texts), ALL)
    for row, text in enumerate(texts):
        expected = Counter((text or "").replace("É", "e").replace(".", " ").split())
        assert dict(space.table(row).select("term", "tf").iter_rows()) == expected


@pytest.mark.parametrize(
    ("weighting", "oak", "ash"),
    [
        (Weighting("binary"), 1, 1),
        (Weighting("counts"), 2, 1),
        (Weighting("tf-idf"), 2 * log(4 / 3), log(2)),
        (Weighting("tf-idf", base=2), 2 * log(4 / 3, 2), 1),
        (Weighting("smooth-tf-idf"), 2 * log(5 / 4), log(5 / 3)),
        # The page has 3 terms and the average 2.5, so k1 (1 − b + b × 1.2) = 1.725.
        (Weighting("bm25"), log(10 / 7) * 5 / 3.725, log(2) * 2.5 / 2.725),
    ],
)
def test_weights_by_hand(weighting, oak, ash):
    table = vectors(WOOD, weighting=weighting).table(0).sort("term")
    assert table.rows() == [("ash", 1, 2, pytest.approx(ash)), ("oak", 2, 3, pytest.approx(oak))]


@given(collections())
def test_weights_and_cosines_agree_with_scikit_learn(texts):
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
    from sklearn.metrics.pairwise import cosine_similarity

    web, tf = written(*texts), CountVectorizer().fit_transform(texts)
    for scheme, smooth in (("tf-idf", False), ("smooth-tf-idf", True)):
        # scikit-learn adds 1 to the idf.
        expected = (TfidfTransformer(norm=None, smooth_idf=smooth).fit_transform(tf) - tf).toarray()
        weighting = Weighting(scheme)
        assert vectors(web, weighting=weighting).matrix.toarray() == pytest.approx(expected)
        result = related(web, "0", weighting=weighting)
        scores = np.bincount(result.rows, result.scores, web.size)
        assert scores[1:] == pytest.approx(cosine_similarity(expected)[0, 1:])


@pytest.mark.parametrize(
    ("measure", "scores"),
    [
        # x = (oak 2, ash 1); y = (oak 1, ash 2, fir 1) and (oak 1, elm 1).
        ("inner", [4, 2]),
        ("cosine", [4 / sqrt(30), 2 / sqrt(10)]),
        ("dice", [8 / 11, 4 / 7]),
        ("jaccard", [4 / 7, 2 / 5]),
    ],
)
def test_measures_by_hand(measure, scores):
    result = related(WOOD, "0", measure=measure, weighting=Weighting("counts"))
    assert result.ids == ["2", "1"]
    assert result.scores == pytest.approx(scores)
    assert result.shared(0)["part"].to_list() == pytest.approx([scores[0] / 2] * 2)
    assert result.shared_names().to_list() == ["ash, oak", "oak"]


def test_related_pages_at_the_edges():
    assert len(related(WOOD, "3")) == len(related(written("the", "the"), "0")) == 0
    assert related(WOOD, "3").shared_names().to_list() == []
    twins = related(written("oak", "oak", "oak", "oak", "elm"), "2", top=2)
    assert (twins.ids, twins.ranks.tolist(), twins.total) == (["0", "1"], [1, 1], 3)
    with pytest.raises(EigensurfError, match="no page"):
        related(WOOD, "9")
    with pytest.raises(EigensurfError, match="measure"):
        related(WOOD, "0", measure="euclid")


def test_relevance_by_hand():
    result = search(WOOD, "ash fir", order="relevance", weighting=Weighting("counts"))
    assert result.ids == ["2", "0"]
    assert result.scores == pytest.approx([3 / sqrt(12), 1 / sqrt(10)])
    parts = result.relevance.parts(2)
    assert parts["term"].to_list() == ["ash", "fir"]
    assert parts["part"].to_list() == pytest.approx([2 / sqrt(12), 1 / sqrt(12)])
    bm25 = search(WOOD, "ash NOT fir", order="relevance")
    assert (bm25.ids, bm25.scores) == (["0"], pytest.approx([log(2) * 2.5 / 2.725]))


def test_a_word_without_weight_is_said_to_be_dropped():
    result = search(written("the oak", "oak"), "the AND oak", order="relevance")
    assert result.ids == ["0"]
    assert result.notes == ("Dropped from the relevance: “the” (stop word).",)


def test_a_blend_runs_from_relevance_to_pagerank():
    web, query = course_web(), "oak pine cherry"
    by = {order: search(web, query, order=order) for order in ("rank", "relevance", "blend")}
    assert by["rank"].ids != by["relevance"].ids
    assert search(web, query, order="blend", blend=0).ids == by["relevance"].ids
    assert search(web, query, order="blend", blend=1).ids == by["rank"].ids
    rows = by["blend"].rows
    fit, rank = by["relevance"].relevance.scores[rows], pagerank(web).scores[rows]
    assert by["blend"].scores == pytest.approx((fit / fit.max() + rank / rank.max()) / 2)


@pytest.mark.parametrize(
    "options", [{"order": "best"}, {"blend": 2}, {"ranking": pagerank(course_web())}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(EigensurfError):
        search(WOOD, "oak", **options)


def marked(web, query, row=0, **options):
    excerpt = excerpts(web, [row], match(web, query).wanted, **options)[0]
    return "".join(f"[{text}]" if is_match else text for text, is_match in excerpt)


def test_matching_words_in_context():
    web = written("Oak. One two three four five, CAFÉS\n and an oak six seven eight nine ten.")
    assert marked(web, "oak cafes", length=8) == "… three four five, [CAFÉS] and an [oak] six …"
    assert marked(web, '"an oak" NOT six', length=6) == "… five, CAFÉS and [an oak] six …"
    assert marked(written("<b>dogs</b>"), "dog", stem=True) == "<b>[dogs]</b>"
    assert marked(written("Bark.", title=["Oak"]), "oak") == "[Oak] · Bark."
    assert marked(written("x " * 200_000 + "a b c oak"), "oak") == "… a b c [oak]"
    assert marked(course_web(), "fir", row=3).startswith("[Fir], Butternut, Cherry")
