"""The hot loops of the solvers. They call each other, so they share one file and one cache.

They solve y = b + HᵀFy, and store each score as z = y × follow × unit: what the page sends along a
link. The sum over a page's in-links then needs no matrix of values, unless the links have weights.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...kernels import fast_kernel, kernel

# The columns of `terms`, which holds what a sweep needs to know of each page.
INFLOW = 0  # what arrives from outside the component
GAIN = 1  # z for each unit that arrives
SCALE = 2  # y / z
LEAK = 3  # the share of y that does not stay in the component

# The columns of `shape`, which holds what does not depend on α.
UNIT = 0  # as `Links.unit`
STAY = 1  # the share of the page's out-weight that goes to itself
LEAVE = 2  # the share that goes to other components

NOTHING = 1e-200
"""Less than this flowing into a component counts as nothing."""

HISTORY = 10
"""The sweeps from one leap to the next."""

_LEAST_FOLLOW = 1e-80
_RUN = 64


@kernel
def _added(total: float, lost: float, term: float) -> tuple[float, float]:
    """A sum with one more term, and what rounding has lost of it so far."""
    return total + term, lost + (term - ((total + term) - total))


@kernel
def _of(values: Floats, page: int) -> float:
    """A page's value. Where all pages have the same there is only one, which stays in the cache."""
    return values[np.uint32(min(page, len(values) - 1))]


@kernel
def _row_sum(members: Ints, shares: Floats | None, z: Floats, first: int, last: int) -> float:
    """Σ share × z over some links. A hub's sum is compensated, or it would lose five digits."""
    total = lost = 0.0
    while True:
        stop = min(first + _RUN, last)
        part = -lost
        for k in range(np.uint32(first), np.uint32(stop)):
            part += z[members[k]] if shares is None else shares[k] * z[members[k]]
        if stop == last:
            return float(total + part)
        lost = ((total + part) - total) - part
        total += part
        first = stop


@kernel
def gather(
    starts: Ints,
    members: Ints,
    shares: Floats | None,
    z: Floats,
    result: Floats,
    first: int,
    last: int,
) -> None:
    """Rows `first` to `last` of a matrix-vector product."""
    for i in range(first, last):
        result[i] = _row_sum(members, shares, z, int(starts[i]), int(starts[i + 1]))


@kernel
def begin(
    bounds: Ints,
    members: Ints,
    shares: Floats | None,
    shape: Floats,
    order: Ints,
    follow: Floats,
    jump: Floats,
    b: Floats,
    terms: Floats,
    z: Floats,
    base: int,
    first: int,
    last: int,
) -> tuple[float, float]:
    """Fill `terms` for some pages of the component that starts at `base`, and make a first guess.

    Returns what flows into them, and what leaks out of the guess.
    """
    inflow = lost = leak = 0.0
    for i in range(first, last):
        page, row = order[i], i - base
        follows, jumps = _of(follow, page), _of(jump, page)
        f = max(follows, _LEAST_FOLLOW)
        arriving = _row_sum(members, shares, z, int(bounds[2 * i + 1]), int(bounds[2 * i + 2]))
        arriving += _of(b, page)
        terms[row, INFLOW] = arriving
        terms[row, SCALE] = 1 / (f * shape[i, UNIT])
        terms[row, LEAK] = jumps + follows * shape[i, LEAVE]
        moving = max(jumps + f * (1 - shape[i, STAY]), terms[row, LEAK], _LEAST_FOLLOW)
        terms[row, GAIN] = f * shape[i, UNIT] / moving
        # Scores in proportion to in-links: exact where links go both ways and α is 1.
        guess = float(bounds[2 * i + 1] - bounds[2 * i]) + (shape[i, STAY] > 0)
        z[i] = guess * f * shape[i, UNIT]
        leak += guess * terms[row, LEAK]
        inflow, lost = _added(inflow, lost, arriving)
    return float(inflow + lost), float(leak)


@kernel
def sweep(
    bounds: Ints,
    members: Ints,
    shares: Floats | None,
    terms: Floats,
    z: Floats,
    changes: Floats,
    feed: float,
    base: int,
    first: int,
    last: int,
) -> tuple[float, float, float]:
    """One Gauss–Seidel sweep over some pages of a component, with its inflow scaled by `feed`.

    Stores each change of y. Returns their L1 norm, the sum of y, and what leaks out.
    """
    change = mass = leak = lost = 0.0
    for i in range(np.uint32(first), np.uint32(last)):
        row = np.uint32(i - base)
        arriving = _row_sum(members, shares, z, int(bounds[2 * i]), int(bounds[2 * i + 1]))
        new = (arriving + feed * terms[row, INFLOW]) * terms[row, GAIN]
        difference = (new - z[i]) * terms[row, SCALE]
        z[i] = new
        changes[row] = difference
        change += abs(difference)
        y = new * terms[row, SCALE]
        mass += y
        leak, lost = _added(leak, lost, y * terms[row, LEAK])
    return change, mass, leak + lost


@kernel
def finish(
    order: Ints,
    terms: Floats,
    z: Floats,
    y: Floats,
    factor: float,
    base: int,
    first: int,
    last: int,
) -> None:
    """Scale the solved pages to their true size, and write their scores in the web's order."""
    for i in range(first, last):
        z[i] = max(z[i] * factor, 0.0)
        y[order[i]] = z[i] * terms[i - base, SCALE]


@kernel
def settle(
    bounds: Ints,
    members: Ints,
    shares: Floats | None,
    shape: Floats,
    order: Ints,
    follow: Floats,
    jump: Floats,
    b: Floats,
    terms: Floats,
    z: Floats,
    y: Floats,
    changes: Floats,
    spans: Ints,
    outcomes: Floats,
    tolerance: float,
    most_sweeps: int,
    budget: int,
) -> tuple[int, bool]:
    """Solve the components `spans[c] = (first, last)` one after another, as `solve._iterate` does.

    Adds each one's residual to `outcomes[0]`, and keeps the most sweeps in `outcomes[1]`. Stops
    after about `budget` steps, or before a component that is too large or too slow for plain
    sweeps. Returns how many it solved, and whether the next is such a one.
    """
    for c in range(len(spans)):
        first, last = int(np.int64(spans[c, 0])), int(np.int64(spans[c, 1]))
        steps = int(bounds[2 * last]) - int(bounds[2 * first]) + 4 * (last - first)
        if budget < 0:
            return c, False
        budget -= steps
        if last - first == 1:
            page = order[first]
            arriving = _row_sum(
                members, shares, z, int(bounds[2 * first + 1]), int(bounds[2 * last])
            )
            arriving += _of(b, page)
            moving = _of(jump, page) + _of(follow, page) * shape[first, LEAVE]
            y[page] = score = arriving / moving if arriving > NOTHING else 0.0
            z[first] = score * _of(follow, page) * shape[first, UNIT]
            continue
        if steps > len(terms):
            return c, True

        inflow, leak = begin(
            bounds, members, shares, shape, order, follow, jump, b, terms, z, first, first, last
        )
        factor = 0.0
        if leak == 0 or inflow > NOTHING:
            sweeps = 0
            while True:
                fed = leak
                feed = fed / max(inflow, NOTHING)
                change, mass, leak = sweep(
                    bounds, members, shares, terms, z, changes, feed, first, first, last
                )
                sweeps += 1
                residual = change + abs(leak - fed)
                if residual <= tolerance * mass:
                    break
                if sweeps >= min(most_sweeps, 60 + 300_000 // steps):
                    return c, True
            budget -= steps * sweeps
            factor = inflow / leak if leak > 0 else 1 / mass
            outcomes[0] += residual * factor
            outcomes[1] = max(outcomes[1], sweeps)
        finish(order, terms, z, y, factor, first, first, last)
    return len(spans), False


@fast_kernel
def inner_products(changes: Floats, apart: Floats, products: Floats, first: int, last: int) -> None:
    """Add some columns' part to the lower triangle of the products that extrapolation needs.

    `apart` is room for a cache-sized block of the differences between the changes.
    """
    count, block = apart.shape
    for start in range(first, last, block):
        width = min(block, last - start)
        for j in range(count):
            change = changes[j, start : start + width]
            for i in range(width):
                apart[j, i] = change[i]
                if j:
                    apart[j - 1, i] -= change[i]
        for j in range(count):
            for k in range(j + 1):
                total = 0.0
                for i in range(width):
                    total += apart[j, i] * apart[k, i]
                products[j, k] += total


@kernel
def take_back(
    terms: Floats,
    z: Floats,
    changes: Floats,
    carried: Floats,
    amounts: Floats,
    base: int,
    first: int,
    last: int,
) -> float:
    """Take `amounts[k]` of each change k back out of the scores. Returns what then leaks out."""
    leak = lost = 0.0
    for i in range(np.uint32(first), np.uint32(last)):
        row = np.uint32(i - base)
        back, moved = amounts[1] * (carried[row] + changes[1, row]), 0.0
        for k in range(2, HISTORY + 1):
            back += amounts[k] * changes[k, row]
            moved += changes[k, row]
        changes[0, row], carried[row] = changes[1, row], moved - back
        z[i] -= back / terms[row, SCALE]
        leak, lost = _added(leak, lost, z[i] * terms[row, SCALE] * terms[row, LEAK])
    return leak + lost
