"""Four small labs: a classifier, Bayesian regression, a Kohonen map and a genetic algorithm.

`classify`, `regress`, `kohonen` and `evolve` are the methods. `classify_pages`, `regress_pages`,
`map_pages` and `lift` put them to a web.
"""

from typing import TYPE_CHECKING

from ..lazy import lazy_names

if TYPE_CHECKING:
    from .circuit import learn_parity
    from .classifier import classify
    from .digits import read_digits
    from .genetic import Breeding, evolve
    from .lifting import lift
    from .page_classes import classify_pages
    from .page_map import map_pages
    from .page_regression import log_scores, regress_pages
    from .regression import maximise_evidence, regress, ridge
    from .self_organising import flip_test, kohonen

__all__ = [
    "Breeding",
    "classify",
    "classify_pages",
    "evolve",
    "flip_test",
    "kohonen",
    "learn_parity",
    "lift",
    "log_scores",
    "map_pages",
    "maximise_evidence",
    "read_digits",
    "regress",
    "regress_pages",
    "ridge",
]

# Imported on first use, so that a method on arrays needs numpy alone.
__getattr__ = lazy_names(
    __name__,
    {
        ".circuit": ("learn_parity",),
        ".classifier": ("classify",),
        ".digits": ("read_digits",),
        ".genetic": ("Breeding", "evolve"),
        ".lifting": ("lift",),
        ".page_classes": ("classify_pages",),
        ".page_map": ("map_pages",),
        ".page_regression": ("log_scores", "regress_pages"),
        ".regression": ("maximise_evidence", "regress", "ridge"),
        ".self_organising": ("flip_test", "kohonen"),
    },
)
