"""The sizes past which a file is refused. docs/formats.md states them."""

from ..errors import EigensurfError
from ..memory import require_memory

MOST_PAGES = 200_000_000
MOST_LINKS = 2_000_000_000
MOST_BYTES = 4 * 2**30
"""For a file that is read whole. Link lists are streamed, and bounded by their links alone."""
MOST_COLUMNS = 20_000
MOST_NESTING = 100
TOO_DEEP = f"it is nested more than {MOST_NESTING} levels deep."
MOST_FILES = 1_000_000
MOST_EXPANSION = 200
"""How many times its packed size a compressed file may unpack to, once past `FREE_EXPANSION`."""
FREE_EXPANSION = 128 * 2**20


def require_room(pages: float, links: float) -> None:
    """Refuse a web that is past the limits, or that could not be read and ranked in memory."""
    for number, most, noun in ((pages, MOST_PAGES, "pages"), (links, MOST_LINKS, "links")):
        if number > most:
            raise EigensurfError(f"{int(number):,} {noun} are more than the limit of {most:,}.")
    require_memory(150 * pages + 32 * links, "This web")
