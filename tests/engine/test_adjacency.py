from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine import Network, adjacency
from support import small_webs


@pytest.mark.parametrize("compiled", [False, True])
@given(
    small_webs() | small_webs(weighted=True),
    st.sampled_from(["merge", "count"]),
    st.sampled_from(["keep", "drop"]),
)
def test_the_matrix_follows_the_rules(compiled, web, repeats, self_links):
    expected = np.zeros((web.size, web.size))
    np.add.at(expected, (web.sources, web.targets), 1 if web.weights is None else web.weights)
    if web.weights is None and repeats == "merge":
        expected = np.minimum(expected, 1)
    if self_links == "drop":
        np.fill_diagonal(expected, 0)

    with patch.multiple(adjacency, worth_compiling=lambda *_: compiled, BATCH=3):
        matrix = web.adjacency(repeats, self_links)
    assert np.array_equal(matrix.toarray(), expected)
    assert matrix.has_canonical_format and matrix.nnz == np.count_nonzero(expected)
    out_links = adjacency.in_links(web, repeats, self_links).out_links
    assert np.array_equal(out_links, np.count_nonzero(expected, axis=1))


def test_an_empty_web():
    assert Network.from_links([]).adjacency().shape == (0, 0)
