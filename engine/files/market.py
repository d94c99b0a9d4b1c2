"""Matrix Market, coordinate or array."""

import io
import json
import re
from contextlib import suppress

import polars as pl
from scipy import io as scipy_io
from scipy import sparse

from ..network import Network
from .assemble import numbered_pages
from .limits import require_room
from .matrix import matrix_web
from .reading import Reading


def read_market(file: Reading) -> Network:
    text = file.text.strip()
    sizes = re.search(r"(?m)^[ \t]*(\d{1,18})[ \t]+(\d{1,18})[ \t]*(\d{1,18})?[ \t]*$", text)
    if sizes is None:
        raise file.refusal("the line that gives the size of the matrix is missing.")
    n, columns = int(sizes[1]), int(sizes[2])
    entries = int(sizes[3] or n * columns)
    require_room(max(n, columns), entries)
    body = text[sizes.end() :]
    if entries > (1 if sizes[3] else 3) * (body.count("\n") + 1):
        raise file.refusal(f"it promises {entries:,} entries and holds fewer. Is it cut short?")
    if not n or n != columns:
        raise file.refusal(f"a matrix must be square. This is {n} by {columns}.")
    # scipy's parser stops at the first odd character of a number, and would read 1,5 as 1.
    if stray := re.search(r"[^-+.\deE\s]|[eE](?![-+]?\d)", body, re.ASCII):
        position = file.text.index(text[:1]) + sizes.end() + stray.start()
        raise file.refusal_at("an entry is not a number.", position)
    try:
        matrix = scipy_io.mmread(io.BytesIO(f"{text}\n".encode()), spmatrix=False)
    except (ValueError, OverflowError, RuntimeError) as error:
        raise file.refusal(f"this is not valid Matrix Market. {error}") from None
    remarks = text[: sizes.start()]
    if "\n% rows link out" in remarks:
        file.settle(direction=file.choices.direction or "rows")
    return matrix_web(file, sparse.coo_array(matrix), _pages(remarks, n), ask=True)


def _pages(remarks: str, n: int) -> pl.DataFrame:
    """The ids in the comments that Eigensurf writes, or else 1 to n."""
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        ids = [json.loads(x)["id"] for x in re.findall(r"(?m)^% page (\{.*)", remarks)]
        if len(set(ids)) == len(ids) == n and all(ids):
            return pl.DataFrame({"id": ids}, {"id": pl.String})
    return numbered_pages(n)
