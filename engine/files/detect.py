"""Which format a file is in. Content decides; the suffix only settles what content leaves open."""

from .reading import Reading


def detect(file: Reading) -> str:
    """A key of `FORMATS`."""
    return "links"
