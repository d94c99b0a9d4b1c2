from math import log2

import numpy as np
import polars as pl
import pytest

from eigensurf.engine import EigensurfError, Network, load
from eigensurf.engine.errors import FileError
from eigensurf.engine.text import TermOptions, evaluate, read_judged, read_queries
from eigensurf.engine.text.evaluation import measures
from eigensurf.engine.text.query_files import JudgedQuery
from support import real_data

WEB = Network(pl.DataFrame({"id": ["1", "2", "3"], "text": ["oak oak", "oak elm", "elm"]}))
SMART = ".I 1\n.W\n oak (and\nnot elm)\n.N\n 1. Library desk\n\n.I 2\n.W\nelm\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def test_measures_agree_with_scikit_learn():
    from sklearn.metrics import ndcg_score

    grades = np.array([0, 2, 0, 1, 0, 3, 1.0])
    expected = ndcg_score([grades], [-np.arange(7)], k=4)
    assert measures(grades, grades[grades > 0], 4) == pytest.approx((0.5, 0.5, expected))


def test_pagerank_can_help_and_operators_are_plain_words():
    judged = [JudgedQuery("1", "NOT oak", {"002": 1, "9": 1}), JudgedQuery("2", "elm", {})]
    result = evaluate(WEB, judged, np.array([0.1, 0.6, 0.3]), depth=2)
    assert result.mean(0) == pytest.approx({"precision": 0.5, "recall": 1, "ndcg": 1 / log2(3)})
    assert result.mean(1)["ndcg"] == 1
    assert result.notes == (
        "Judged, but not in this web: 9.",
        "Left out: 1 query without a relevant page.",
    )
    with pytest.raises(EigensurfError, match="None of the pages"):
        evaluate(WEB, [JudgedQuery("1", "oak", {"x": 1})])


def test_a_file_of_queries(saved):
    text = "\ufeff# mine\r\n1. oak AND elm\r\n\r\n- (ash)\r\n7 up\r\n"
    assert read_queries(saved(text)) == ["oak AND elm", "(ash)", "7 up"]
    assert read_queries(saved(SMART)) == ["oak elm", "elm"]
    with pytest.raises(FileError, match="no queries"):
        read_queries(saved("# none\n"))


@pytest.mark.parametrize(
    "queries", [SMART, "1\toak\n2\telm\n", "id,query\n1,oak\n2,elm\n", "oak\nelm", "1. oak\n2. elm"]
)
@pytest.mark.parametrize(
    "judgements",
    [
        "01 1  0 0\n01 2  0 0\n02 3 0 0\n",
        "1 0 1 1\n1 0 2 1\n1 0 3 0\n2 Q0 3 1\n",
        "query-id\tcorpus-id\tscore\n1\t1\t1\n1\t2\t1\n2\t3\t1\n",
        "Query;Page\r\n1;1\r\n;\r\n1;2\r\n2;3\r\n",
        "Page,Remarks,Query\n1,,1.0\n2,good,1.0\n3,,2.0\n",
        "Judgements of week 3\nquery,page\n1,1\n1,2\n2,3\n",
    ],
)
def test_two_files_in_either_order(saved, queries, judgements):
    files = saved(queries, "a"), saved(judgements, "b")
    for judged in (read_judged(*files), read_judged(*files[::-1])):
        assert [query.grades for query in judged] == [{"1": 1, "2": 1}, {"3": 1}]
        assert judged[1].text == "elm"


@pytest.mark.parametrize(
    "text",
    [
        "old oak: 1, 2\nelm: 3\n",
        "Relevant,Note,Query\n1,,old\xa0oak\n2,x,old oak\n3,,elm\n",
        "id,query,page,grade\n1,old oak,1,2\n1,old oak,2,1\n2,elm,1,0\n2,elm,3,1\n",
        "old oak: 1 2\nelm:3\n",
        "query,relevant\nold oak,1\nold oak,2\nelm,3\n",
        'query,pages\nold oak,"1, 2"\nelm,3\n',
        "old oak\t1\t2\n\t\t\nelm\t3\t\n",
    ],
)
def test_one_file(saved, text):
    judged = [(query.text, list(query.grades)) for query in read_judged(saved(text))]
    assert judged == [("old oak", ["1", "2"]), ("elm", ["3"])]


def test_judgements_without_their_query_are_named(saved):
    judged = read_judged(saved(SMART, "a"), saved("1 1\n2 3\n7 2\n", "b"))
    assert evaluate(WEB, judged).notes == ("Judged, but not among the queries: 7.",)


def test_faulty_files_name_the_cause(saved):
    with pytest.raises(FileError, match="the other file along with it"):
        read_judged(saved(SMART))
    with pytest.raises(FileError, match="line 2"):
        read_judged(saved("oak: 1\nold elm\n"))
    with pytest.raises(FileError, match="line 2: the grade"):
        read_judged(saved(SMART, "a"), saved("1 1 1\n1 2 high\n", "b"))


def test_cacm_reaches_the_published_ndcg():
    folder = real_data("cacm")
    judged = read_judged(folder / "query.text", folder / "qrels.text")
    result = evaluate(load(folder / "cacm.all"), judged, terms=TermOptions(stem=True))
    assert len(result.queries) == 52
    assert result.mean()["ndcg"] >= 0.50
