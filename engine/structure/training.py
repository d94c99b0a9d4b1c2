"""`python -m eigensurf.engine.structure.training FILE` trains the origin classifier anew."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import numpy as np
lazy from scipy.spatial.distance import cdist
lazy from sklearn.neural_network import MLPClassifier

from ..arrays import Floats
from ..progress import Progress, part, quiet
from .classifier import NEIGHBOURS, Classifier
from .models import MODELS
from .origin import FEWEST_PAGES, RELIABLE_PAGES, judge
from .traits import TRAITS, as_inputs, traits
from .variants import DECOY, between, simulate
lazy from ..cli.output import progress_bar
lazy from ..files import replacing

WEBS_EACH = 1_400
KINDS = (*MODELS, DECOY)

_HELD_OUT = 7
"""One web in this many is kept from training."""
_HIDDEN = (48, 24)
_INSIDE = 0.99
_MARGIN = 1.15
"""A model's limit is this many times the distance within which `_INSIDE` of its webs lie."""
_UNBOUNDED = ("linked pages", "mean degree", "degree spread", "largest hub")


def simulated_traits(model: str, number: int) -> Floats:
    """The traits of the model's simulation with this number."""
    rng = np.random.default_rng([KINDS.index(model), number])
    spans = ((FEWEST_PAGES, 400), (400, 20_000), (20_000, 80_000))
    pages = between(rng, *spans[rng.choice(len(spans), p=[0.2, 0.78, 0.02])])
    return traits(simulate(model, rng, round(pages)))


def simulations(webs_each: int, progress: Progress = quiet) -> Floats:
    """An array of `KINDS` × `webs_each` × traits."""
    values = np.empty((len(KINDS), webs_each, len(TRAITS)))
    for number in range(webs_each):
        progress(number / webs_each, "Simulating webs")
        values[:, number] = [simulated_traits(model, number) for model in KINDS]
    return values


def train(values: Floats) -> Classifier:
    """Fit the network and the limits to most of these `simulations`, and test them on the rest."""
    held_out = np.arange(values.shape[1]) % _HELD_OUT == 0
    inputs = as_inputs(values[:, ~held_out])
    centre, scale = inputs.mean(axis=(0, 1)), inputs.std(axis=(0, 1))
    ceiling = np.where(np.isin(list(TRAITS), _UNBOUNDED), np.quantile(inputs, 0.99, (0, 1)), np.inf)
    examples = (np.minimum(inputs, ceiling) - centre) / scale

    network = MLPClassifier(_HIDDEN, alpha=0.03, max_iter=2_000, random_state=0)
    network.fit(np.concatenate(examples), np.repeat(np.arange(len(KINDS)), examples.shape[1]))
    examples = examples[:-1]
    layers = map(np.vstack, zip(network.coefs_, network.intercepts_, strict=True))
    # The nearest simulation to each is itself.
    nearest = [np.sort(cdist(own, own))[:, 1 : NEIGHBOURS + 1].mean(axis=1) for own in examples]
    classifier = Classifier(
        centre,
        scale,
        ceiling,
        *layers,
        examples=examples.astype(np.float16),
        limits=_MARGIN * np.quantile(nearest, _INSIDE, axis=1),
        confusion=np.zeros((len(MODELS), len(MODELS) + 1), np.int64),
    )
    confusion, verdicts = classifier.confusion.copy(), [*MODELS, None]
    for model, webs in enumerate(values[:-1, held_out]):
        for web in webs[webs[:, list(TRAITS).index("linked pages")] >= RELIABLE_PAGES]:
            confusion[model, verdicts.index(judge(web, classifier).model)] += 1
    return replace(classifier, confusion=confusion)


def main() -> None:
    parser = ArgumentParser(description="Train the origin classifier on simulated webs.")
    parser.add_argument("out", type=Path, metavar="FILE", help="resources/origin/classifier.npz")
    out = parser.parse_args().out
    with progress_bar() as progress:
        classifier = train(simulations(WEBS_EACH, part(progress, 0, 0.95)))
    with replacing(out) as draft, draft.open("wb") as file:
        classifier.save(file)
    print(classifier.confusion)


if __name__ == "__main__":
    main()
