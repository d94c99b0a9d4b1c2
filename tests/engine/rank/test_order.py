import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import Network, pagerank
from eigensurf.engine.rank.order import ranks_of, standings


def test_tied_pages_share_a_rank_in_the_order_of_their_ids():
    ranking = pagerank(Network.from_links([(page, "hub") for page in ("10", "b", "9", "A")]))
    assert [ranking.web.ids[row] for row in ranking.order] == ["hub", "9", "10", "A", "b"]
    assert ranking.ranks[ranking.order].tolist() == [1, 2, 2, 2, 2]


@given(st.lists(st.integers(0, 12), min_size=1, max_size=15), st.integers(1, 16))
def test_ties_are_never_chained(steps, top):
    scores = 1 - 0.4e-8 * np.array(steps)
    expected, leader = [], None
    for place, row in enumerate(np.argsort(-scores)):
        if leader is None or scores[row] < leader * (1 - 1e-8):
            leader, rank = scores[row], place + 1
        expected.append((rank, row))
    found = standings(Network.from_links([], range(len(steps))), scores, top)
    assert list(zip(found.ranks, found.order, strict=True)) == sorted(expected)[:top]


@pytest.mark.parametrize("step", [0.0, 3e-9, 9e-9, 1e-3])
def test_ranks_of_a_few_pages_are_those_of_the_full_order(step):
    random = np.random.default_rng(1)
    scores = random.integers(1, 4, 300) * (1 + step * random.integers(60, size=300))
    web, rows = Network.from_links([], range(300)), random.permutation(300)[:40]
    ranks = standings(web, scores)
    assert ranks_of(scores, rows).tolist() == ranks.by_page()[rows].tolist()
