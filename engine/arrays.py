"""Names for the array types that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]

Sparse = Any
"""A `scipy.sparse.csr_array`. scipy ships no types, and those inferred from its source mislead."""
