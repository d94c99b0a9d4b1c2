"""Four small labs: a classifier, Bayesian regression, a Kohonen map and a genetic algorithm.

`classify`, `regress`, `kohonen` and `evolve` are the methods. `classify_pages`, `regress_pages`,
`map_pages` and `lift` put them to a web.
"""

lazy from .circuit import learn_parity
lazy from .classifier import classify
lazy from .digits import read_digits
lazy from .genetic import Breeding, evolve
lazy from .lifting import lift
lazy from .page_classes import classify_pages
lazy from .page_map import map_pages
lazy from .page_regression import log_scores, regress_pages
lazy from .regression import maximise_evidence, regress, ridge
lazy from .self_organising import flip_test, kohonen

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
