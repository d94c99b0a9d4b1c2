"""Shortened texts."""

from hypothesis import given
from hypothesis import strategies as st

from eigensurf.engine.wording import shortened


@given(st.text(), st.integers(1, 30))
def test_a_cut_is_marked_and_keeps_within_the_limit(text, most):
    short = shortened(text, most)
    if len(text) <= most:
        assert short == text
    else:
        assert len(short) <= most
        assert (short[-1], text.startswith(short[:-1])) == ("…", True)
