"""Whatever a small table holds, a lab gives a finite result or a refusal."""

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from eigensurf.engine import EigensurfError, Network
from eigensurf.engine.learn import classify_pages, map_pages, regress_pages

VALUES = st.sampled_from([0.0, 1.0, 1.0, 2.0, -3.5, 1e-9, 1e12, 1e300, np.inf, None])


@st.composite
def tables(draw):
    rows = draw(st.lists(st.tuples(VALUES, VALUES, VALUES, VALUES), min_size=1, max_size=8))
    frame = pl.DataFrame(rows, dict.fromkeys("abcy", pl.Float64), orient="row")
    features = list("abc")[: draw(st.integers(1, 3))]
    return Network(frame.with_columns(id=pl.int_range(len(rows)).cast(pl.String))), features


@settings(max_examples=150)
@given(tables(), st.booleans(), st.booleans(), st.booleans())
def test_a_result_or_a_refusal(table, intercept, standardise, further):
    web, features = table
    options = {"intercept": intercept, "standardise": standardise}
    for lab in (
        lambda: classify_pages(web, "y", features, easy_points=further, **options).points,
        lambda: regress_pages(web, "y", features, maximise=further, **options).posterior.covariance,
        lambda: map_pages(web, features, "y", side=2, passes=2).map.weights,
    ):
        try:
            assert np.isfinite(lab()).all()
        except EigensurfError as refusal:
            assert str(refusal).endswith(".")
