"""An eigendecomposition as blocks: eigenvalues, what they mean, and the eigenvectors."""

import numpy as np

from ..arrays import Floats, Ints
from ..progress import Progress
from ..teach.eigenvalues import Complexes
from ..teach.spectrum import Spectrum, link_spectrum, spectrum
from ..wording import count
from .blocks import Block, Eigenvalues, Matrix, Side, Table, header, say
from .matrices import page_sides, unit_length
from .notation import rich
from .numbers import decimal
from .problem import PRINTED_PAGES, Problem

SAME = 1e-9
"""Eigenvalues this near to each other are one."""
_LISTED = 10
_SOLVED = 5e-5
"""‖Mx − λx‖ for an eigenvector. A repeated λ may be the mean of several that are this near."""


def raw_spectrum(problem: Problem, progress: Progress) -> Spectrum:
    """Of the matrix in which a dangling page's row is zero."""
    if not problem.links.dangling.any() and not problem.rules.smoothing:
        return spectrum_at(problem, 1.0, progress)
    return problem.remembered("raw", lambda: link_spectrum(problem.web, problem.rules, progress))


def spectrum_at(problem: Problem, alpha: float | None, progress: Progress) -> Spectrum:
    undamped = None if alpha is None else 1
    found = problem.remembered(
        "spectrum", lambda: spectrum(problem.web, undamped, problem.rules, progress)
    )
    return found if alpha is None else found.damped(alpha)


def distinct(problem: Problem, found: Spectrum) -> tuple[Complexes, Ints]:
    """Each eigenvalue once, in the same order, and how often it occurs."""
    values, keys = found.values, found.values.round(8)
    if problem.rules.smoothing:
        keys[0] = np.inf  # A positive matrix has its largest once, however near the next is.
    _, first, times = np.unique(keys, return_index=True, return_counts=True)
    order = np.argsort(first)
    values = values[first[order]]
    real, imaginary = (np.where(np.abs(x) < 1e-12, 0, x) for x in (values.real, values.imag))
    return real + 1j * imaginary, times[order]


def eigenvalue_blocks(problem: Problem, found: Spectrum, explain: bool = True) -> list[Block]:
    values, times = distinct(problem, found)
    if not len(values):
        return [say("The leading eigenvalues of this matrix are beyond reach at this size.")]
    shown = PRINTED_PAGES if problem.small else _LISTED
    cells = [
        [decimal(value), decimal(abs(value)), f"{'' if found.complete else '≥ '}{repeats:,}"]
        for value, repeats in zip(values[:shown].tolist(), times.tolist(), strict=False)
    ]
    whole = found.complete and len(values) <= shown
    columns = 3 if found.complete or times.max() > 1 else 2
    table = Table(
        rich("The eigenvalues." if whole else "The leading eigenvalues."),
        header("$λ$", "$|λ|$", "Times")[:columns],
        [line[:columns] for line in cells],
        "r" * columns,
        marked=frozenset([0]),
    )
    words = _explained(problem, values[:shown], times[:shown]) if explain else []
    return [Eigenvalues(values, table), *words]


def _explained(problem: Problem, values: Complexes, times: Ints) -> list[Block]:
    sentences = []
    if pairs := int((values.imag > 0).sum()):
        sentences.append(
            f"{count(pairs, 'pair')} of these {'is' if pairs == 1 else 'are'} complex, which a "
            "matrix that is not symmetric allows. As its entries are real, they are conjugates. "
            "They describe score that moves round in circles, and cannot serve as a ranking."
        )
    largest = abs(values[0])
    if problem.rules.smoothing:
        if len(values) > 1 and decimal(abs(values[1])) == decimal(1):
            sentences.append("With so small an ε, the second modulus is 1 only once it is rounded.")
    elif largest and (rivals := int((np.abs(np.abs(values[1:]) - largest) < SAME).sum())):
        sentences.append(
            f"The largest shares its modulus with {count(rivals, 'other')}: some part of the web "
            "is periodic. Take the real, positive one, which a program may not list first."
        )
    if largest and times[0] > 1:
        sentences.append(
            f"The largest is repeated ({times[0]:,} times), because separate parts of the web "
            "each have it."
        )
    if repeated := [decimal(v) for v, k in zip(values[1:], times[1:], strict=True) if v and k > 1]:
        sentences.append(
            f"Further down, {repeated[0]} is repeated, as often happens where parts of a web are "
            "linked alike."
        )
    if largest and (zeros := int(times[values == 0].sum())):
        often = "" if zeros == 1 else f", {zeros:,} times"
        sentences.append(
            f"0 is an eigenvalue{often}, so the matrix is singular: its rows depend on each other. "
            "Two pages with the same links are enough for that, and so is a row or column of zeros."
        )
        if zeros > 1:
            sentences.append("A program's rounding may show these as tiny complex numbers.")
    return [say(" ".join(sentences))] if sentences else []


def perron_vector(matrix: Floats, largest: float) -> Floats:
    """A non-negative x of length 1 with Mᵀx = λx, for the largest eigenvalue λ > 0 of M ≥ 0.

    By inverse iteration: just above λ, (σI − Mᵀ)⁻¹ has no negative entry.
    """
    shifted = largest * (1 + 1e-8) * np.eye(len(matrix)) - matrix.T
    x = np.ones(len(matrix))
    for _ in range(4):
        x = np.abs(np.linalg.solve(shifted, x))
        x /= x.max()
    return unit_length(np.where(x > 1e-7, x, 0))


def eigenvector_blocks(
    problem: Problem, matrix: Floats, found: Spectrum, dominant: Floats
) -> list[Block]:
    """V of the decomposition, as `eig` gives it. `matrix` is G, with rows linking out."""
    values, times = distinct(problem, found)
    spaces = [
        _eigenspace(matrix.T, value, most, dominant if k == 0 else None)
        for k, (value, most) in enumerate(zip(values.tolist(), times.tolist(), strict=True))
    ]
    sizes = np.array([space.shape[1] for space in spaces])
    vectors, acting = np.hstack(spaces)[problem.pages], problem.acting("G")
    caption = rich("The eigenvectors of ${}$ at length 1, each under its eigenvalue.", acting)
    cells = [list(map(decimal, line)) for line in vectors.tolist()]
    top = Side(list(map(decimal, np.repeat(values, sizes).tolist())), marked=frozenset([0]))
    template = "MATLAB's *[V, D] = eig({})* may give them in another order, and negated."
    if sizes.max() > 1:
        template += " Under a repeated eigenvalue it may give any combinations of them."
    blocks: list[Block] = [
        Matrix("V", caption, vectors, cells, page_sides(problem)[0], top),
        say(template, acting.replace("^T", "'")),
    ]
    if len(short := np.flatnonzero(sizes < times)):
        template = (
            "Eigenvalue {} occurs {} times but has only {}, so $G$ cannot be diagonalised. A "
            "program fills $V$ up with columns that are all but dependent."
        )
        have = count(int(sizes[short[0]]), "independent eigenvector")
        blocks.append(say(template, decimal(values[short].item(0)), times[short[0]], have))
    return blocks


def _eigenspace(matrix: Floats, value: complex, most: int, first: Floats | None) -> Complexes:
    """Up to `most` orthonormal columns x with Mx = λx, starting with `first` if that is given."""
    shifted = matrix - (value if value.imag else value.real) * np.eye(len(matrix))
    known = [] if first is None else [unit_length(first)]
    # With `first` as one more equation, the solutions are those at right angles to it.
    _, singular, rows = np.linalg.svd(np.vstack([shifted, *known]))
    more = min(max(int((singular < _SOLVED).sum()), 1 - len(known)), most - len(known))
    # As LAPACK does, turn each vector so that its largest entry is real.
    turned = [x / np.sign(x[np.abs(x).round(9).argmax()]) for x in rows[::-1][:more].conj()]
    return np.column_stack([*known, *(x.round(12) for x in turned)]).astype(complex)
