"""Boolean circuits as genomes, and even parity as the function for them to learn.

Wires 0 to bits − 1 are the inputs, and gate g drives wire bits + g. A gate is three genes: its kind
and two earlier wires. The last gate is the output; gates that do not lead to it do nothing.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from ..arrays import Bools, Floats, Ints
from ..progress import Progress, quiet
from .checks import require_between
from .genetic import Breeding, Evolution, evolve

KINDS = ("AND", "OR", "XOR", "NAND", "NOR", "XNOR")
PARITY_BREEDING = Breeding(population=200, generations=1_000, crossover=0.7, mutation=0.02)

# Every kind is (a AND b) XOR (a XOR b) XOR 1, with some of the three terms left out.
_TERMS = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 0], [1, 0, 1], [1, 1, 1], [0, 1, 1]], np.uint64)
_MASKS = _TERMS * np.iinfo(np.uint64).max


class Gate(NamedTuple):
    wire: int
    kind: str
    inputs: tuple[int, int]


@dataclass(frozen=True)
class Parity:
    """The problem: say 1 where an even number of the `bits` inputs are 1."""

    bits: int = 8
    gates: int = 40

    def __post_init__(self) -> None:
        require_between(self.bits, 2, 10, "The number of bits")
        require_between(self.gates, 1, 200, "The number of gates")

    @property
    def cases(self) -> int:
        return 2**self.bits

    def draw(self, random: np.random.Generator, count: int) -> Ints:
        wires = self.bits + np.arange(self.gates)
        choices = np.column_stack([np.full(self.gates, len(KINDS)), wires, wires]).ravel()
        return (random.random((count, len(choices))) * choices).astype(np.int16)

    def fitness(self, genomes: Ints) -> Floats:
        """The number of cases that each circuit gets right."""
        return self.right(genomes).sum(axis=1, dtype=float)

    def right(self, genomes: Ints) -> Bools:
        """Circuits × cases: where the output is right. Input i of case c is bit i of c."""
        inputs, wanted = self._table
        count = len(genomes)
        genes = genomes.reshape(count, self.gates, 3).transpose(1, 2, 0)
        # A wire holds its value in all cases at once, 64 to a word, for every circuit.
        wires = np.empty((self.bits + self.gates, count, len(wanted)), np.uint64)
        wires[: self.bits] = inputs[:, None]
        flat = wires.reshape(-1, len(wanted))
        places = genes[:, 1:].astype(np.intp) * count + np.arange(count)
        masks = _MASKS.T.take(genes[:, 0], axis=1)[..., None]
        for gate in range(self.gates):
            a, b = flat.take(places[gate], axis=0)
            both, either, invert = masks[:, gate]
            wires[self.bits + gate] = (a & b & both) ^ ((a ^ b) & either) ^ invert
        agree = ~(wires[-1] ^ wanted)
        return np.unpackbits(agree.view(np.uint8), axis=1, count=self.cases).view(bool)

    def circuit(self, genome: Ints) -> list[Gate]:
        """The gates that lead to the output, each after those that feed it."""
        genes = genome.reshape(self.gates, 3).tolist()
        needed, gates = {self.bits + self.gates - 1}, []
        for wire, (kind, a, b) in reversed(list(enumerate(genes, self.bits))):
            if wire in needed:
                needed |= {a, b}
                gates.append(Gate(wire, KINDS[kind], (a, b)))
        return gates[::-1]

    @cached_property
    def _table(self) -> tuple[np.ndarray, np.ndarray]:
        """The truth table's columns, packed: the inputs, and the answer."""
        inputs = np.arange(max(self.cases, 64)) >> np.arange(self.bits)[:, None] & 1
        columns = np.vstack([inputs, inputs.sum(axis=0) % 2 == 0])
        packed = np.packbits(columns, axis=1).view(np.uint64)
        return packed[:-1], packed[-1]


@dataclass(frozen=True, eq=False)
class LearnedParity:
    problem: Parity
    evolution: Evolution = field(repr=False)

    @property
    def correct(self) -> int:
        """How many cases the best circuit gets right."""
        return int(self.evolution.best[-1])

    def gates(self, generation: int = -1) -> list[Gate]:
        return self.problem.circuit(self.evolution.champions[generation])

    def right(self, generation: int = -1) -> Bools:
        return self.problem.right(self.evolution.champions[[generation]])[0]

    def netlist(self) -> pl.DataFrame:
        """The best circuit, a line for each gate. The last gate is the output."""
        gates = self.gates()
        names = {bit: f"x{bit + 1}" for bit in range(self.problem.bits)}
        names |= {gate.wire: f"g{k + 1}" for k, gate in enumerate(gates)}
        lines = [(names[g.wire], g.kind, *(names[wire] for wire in g.inputs)) for g in gates]
        return pl.DataFrame(lines, ["gate", "kind", "first input", "second input"], orient="row")


def arrange(gates: list[Gate], bits: int) -> dict[int, tuple[int, float]]:
    """A place to draw each wire, inputs first: its depth, and a height from 0 to bits − 1."""
    places = {bit: (0, float(bit)) for bit in range(bits)}
    for gate in gates:
        (depth_a, a), (depth_b, b) = (places[wire] for wire in gate.inputs)
        places[gate.wire] = max(depth_a, depth_b) + 1, (a + b) / 2
    for depth in range(1, places[gates[-1].wire][0] + 1):
        layer = sorted((height, wire) for wire, (at, height) in places.items() if at == depth)
        for k, (_, wire) in enumerate(layer):
            # Odd layers stand a little lower, so that a long wire does not hide behind a gate.
            places[wire] = depth, (k + 0.35 + 0.3 * (depth % 2)) / len(layer) * bits - 0.5
    return places


def learn_parity(
    bits: int = 8,
    breeding: Breeding = PARITY_BREEDING,
    *,
    gates: int = Parity.gates,
    seed: int = 0,
    progress: Progress = quiet,
) -> LearnedParity:
    """Evolve a circuit for even parity. Its fitness is the number of cases right, and no more."""
    problem = Parity(bits, gates)
    evolution = evolve(problem, breeding, goal=problem.cases, seed=seed, progress=progress)
    return LearnedParity(problem, evolution)
