"""A genetic algorithm on genomes that are rows of whole numbers."""

import math
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..arrays import Floats, Ints
from ..progress import Progress, quiet
from .checks import generator, require_between

MOST_POPULATION = 5_000
MOST_GENERATIONS = 100_000
_TOURNAMENT = 4


class Problem(Protocol):
    def draw(self, random: np.random.Generator, count: int) -> Ints:
        """`count` random genomes, one a row."""
        ...

    def fitness(self, genomes: Ints) -> Floats:
        """One number for each genome. More is better, and −∞ marks one that is not allowed."""
        ...


@dataclass(frozen=True)
class Breeding:
    """`crossover` is a child's chance of two parents; `mutation` a gene's of being drawn anew."""

    population: int
    generations: int
    crossover: float
    mutation: float

    def __post_init__(self) -> None:
        require_between(self.population, 2, MOST_POPULATION, "The population")
        require_between(self.generations, 1, MOST_GENERATIONS, "The number of generations")
        require_between(self.crossover, 0, 1, "The chance of crossover")
        require_between(self.mutation, 0, 1, "The chance of mutation")


@dataclass(frozen=True, eq=False)
class Evolution:
    """For each generation from 0: its fittest genome, that one's fitness, and the mean fitness."""

    champions: Ints = field(repr=False)
    best: Floats = field(repr=False)
    mean: Floats = field(repr=False)

    @property
    def generations(self) -> int:
        return len(self.best) - 1


def evolve(
    problem: Problem,
    breeding: Breeding,
    *,
    goal: float = math.inf,
    seed: int = 0,
    progress: Progress = quiet,
) -> Evolution:
    """Breed until the generations are over or a genome's fitness reaches `goal`.

    Parents win tournaments, a child takes each gene from either, and the fittest genome lives on.
    """
    random, size = generator(seed), breeding.population
    genomes = problem.draw(random, size)
    champions, best, mean = [], [], []
    for generation in range(breeding.generations + 1):
        progress(generation / breeding.generations, "Evolving")
        fitness = problem.fitness(genomes)
        # The last champion stands last, so an equal child succeeds it and the search can drift.
        champion = genomes[fitness.argmax()].copy()
        champions.append(champion)
        best.append(fitness.max())
        allowed = fitness[np.isfinite(fitness)]
        mean.append(allowed.mean() if len(allowed) else math.nan)
        if best[-1] >= goal:
            break

        entrants = random.integers(size, size=(2 * size, _TOURNAMENT))
        winners = entrants[np.arange(2 * size), fitness[entrants].argmax(axis=1)]
        first, second = genomes[winners[:size]], genomes[winners[size:]]
        crossed = random.random((size, 1)) < breeding.crossover
        genomes = np.where(crossed & (random.random(first.shape) < 0.5), second, first)
        mutated = random.random(genomes.shape) < breeding.mutation
        genomes = np.where(mutated, problem.draw(random, size), genomes)
        genomes[-1] = champion
    return Evolution(np.array(champions), np.array(best), np.array(mean))
