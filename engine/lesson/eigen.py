"""An eigendecomposition as blocks: eigenvalues, what they mean, and the leading eigenvectors."""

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
_VECTORS = 4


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


def distinct(values: Complexes) -> tuple[Complexes, Ints]:
    """Each eigenvalue once, in the same order, and how often it occurs."""
    _, first, times = np.unique(values.round(8), return_index=True, return_counts=True)
    order = np.argsort(first)
    values = values[first[order]]
    real, imaginary = (np.where(np.abs(x) < 1e-12, 0, x) for x in (values.real, values.imag))
    return real + 1j * imaginary, times[order]


def eigenvalue_blocks(problem: Problem, found: Spectrum, explain: bool = True) -> list[Block]:
    values, times = distinct(found.values)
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
    return [Eigenvalues(values, table), *(_explained(values, times) if explain else ())]


def _explained(values: Complexes, times: Ints) -> list[Block]:
    sentences = []
    if pairs := int((values.imag > 0).sum()):
        sentences.append(
            f"There {'is' if pairs == 1 else 'are'} {count(pairs, 'pair')} of complex eigenvalues "
            "here. The matrix is real but not symmetric, so they come as conjugates; they "
            "describe score that circles round cycles of links, and cannot serve as a ranking."
        )
    largest = abs(values[0])
    if largest and (rivals := int((np.abs(np.abs(values[1:]) - largest) < SAME).sum())):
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
            f"Further down, {repeated[0]} is repeated: different parts of the web have it, or "
            "they are linked alike."
        )
    if largest and (zeros := int(times[values == 0].sum())):
        often = "" if zeros == 1 else f", {zeros:,} times"
        sentences.append(
            f"0 is an eigenvalue{often}, so the matrix is singular. Pages without in-links or "
            "out-links, and pages with the same links, all do that."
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


def eigenvectors(
    problem: Problem, symbol: str, matrix: Floats, found: Spectrum, dominant: Floats
) -> Matrix:
    """The eigenvectors of the leading eigenvalues, at length 1. `matrix` has rows linking out."""
    values = distinct(found.values)[0][:_VECTORS]
    columns = [unit_length(dominant).astype(complex)]
    for value in values[1:]:
        shift = value if value.imag else value.real
        vector = np.linalg.svd(matrix.T - shift * np.eye(len(matrix)))[2][-1].conj().astype(complex)
        # As LAPACK does, turn the vector so that its largest entry is real.
        vector /= np.sign(vector[np.abs(vector).round(9).argmax()])
        columns.append(vector.round(12))
    vectors = np.column_stack(columns)[problem.pages]
    caption = rich(
        "Eigenvectors of ${}$ at length 1, each under its eigenvalue.", problem.acting(symbol)
    )
    cells = [list(map(decimal, line)) for line in vectors.tolist()]
    top = Side(list(map(decimal, values.tolist())), marked=frozenset([0]))
    return Matrix("V", caption, vectors, cells, page_sides(problem)[0], top)
