"""Evolve: one genetic algorithm, on new links or on a Boolean circuit."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl
from PySide6.QtWidgets import QLineEdit

from ...engine.learn.circuit import PARITY_BREEDING, LearnedParity, learn_parity
from ...engine.learn.genetic import MOST_GENERATIONS, MOST_POPULATION, Breeding
from ...engine.learn.lifting import MOST_LINKS, Lift, lift, link_breeding, middling_page
from ...engine.progress import Progress
from ...engine.sampling import fair_sample
from ...engine.wording import count, score_text, shortened
from ..document import Document
from ..state import Emphasis, Notice
from ..widgets.basics import button, column, stacked
from ..widgets.marks import Guide, Line, Mark
from ..widgets.plot import Axis, Plot
from ..widgets.table import DataTable
from .controls import Form, set_quietly
from .lab import Lab, Labels, Summary
from .parity import ParityView

type Result = Lift | LearnedParity
_ALLOWED = {"all": "All pages", "selection": "Selected pages", "hits": "The query’s hits"}
_MOST_STEPS = 200
_TIPS = {"answer": "Greedy adds the best link k times. Brute force tries every set of k links."}


class EvolveLab(Lab[Result]):
    title = "Evolve"
    question = "Which new links lift this page most?"
    about = (
        "A genetic algorithm keeps a population of answers, here sets of k new links, whose "
        "fitness is the score that they give the page. Fitter answers are likelier to be parents. "
        "A child takes each gene from either parent (crossover), and now and then a random one "
        "(mutation); the best answer always lives on. Greedy choice can miss links that help only "
        "together. With gates for genes, the same algorithm finds a circuit that says whether an "
        "even number of its 8 inputs are 1."
    )
    examples = ("lab-island",)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        form = self.form
        problems = {"links": "New links", "parity": "8-bit parity"}
        tip = "What to evolve: links for a page, or a Boolean circuit."
        self.problem = form.choice("Problem", tip, problems, first=self._suit_breeding)
        self._link_form = links = Form(self._links_changed)
        tip = "The page to lift. Select it on the graph, or type its name."
        self.page: QLineEdit = links.named(QLineEdit(), "Page", tip)
        self._page_id = ""
        self.k = links.whole("New links", "k: how many links to add.", 3, (1, MOST_LINKS))
        tip = "New links join these pages and the page to lift."
        self.allowed = links.choice("Allowed", tip, _ALLOWED)
        (self.inward,) = links.ticks({"Only links to the page": "Every new link leads to it."})
        form.add(links)
        tip = "The number of answers in each generation."
        self.population = form.whole("Population", tip, 2, (2, MOST_POPULATION), 10)
        tip = "How many generations to breed, at most."
        self.generations = form.whole("Generations", tip, 1, (1, MOST_GENERATIONS), 10)
        tip = "The chance, from 0 to 1, that a child mixes the genes of two parents."
        self.crossover = form.number("Crossover", tip, 0, (0, 1), 0.1)
        tip = "Each gene’s chance, from 0 to 1, of being drawn anew."
        self.mutation = form.number("Mutation", tip, 0, (0, 1), 0.01)
        self.seed = form.seed("every random choice")
        self._suited: Breeding | None = None
        self._suit_breeding()
        tip = "Add the links of the best answer, whichever method found it. Undo takes them away."
        self.apply_button = button("Add the best links", self.apply, tip)
        self.buttons.addWidget(self.apply_button)
        self.apply_button.setEnabled(False)

        self.fitness = Plot("Fitness by generation")
        self.links, self.parity = DataTable(document, "New links"), ParityView()
        self._below = stacked(self.links, self.parity)
        self._plots = column((self.fitness, 1), (self._below, 1), spacing=4)
        self.set_stage(self._plots)
        self.cleared.connect(lambda: self.apply_button.setEnabled(False))
        self.page.editingFinished.connect(self._typed)
        document.selection_changed.connect(self._selected)
        document.hits_changed.connect(self._hits_changed)
        document.ranked.connect(self._ranked)

    @property
    def _for_links(self) -> bool:
        return self.problem.value == "links"

    def _suit_breeding(self, keep_own: bool = False) -> None:
        """Set what suits the problem, except, with `keep_own`, where the user has chosen."""
        suited = link_breeding(self.k.value()) if self._for_links else PARITY_BREEDING
        for name, value in vars(suited).items():
            number = getattr(self, name)
            if not keep_own or number.value() == getattr(self._suited, name):
                set_quietly(number, value)
        self._suited = suited
        self._link_form.setVisible(self._for_links)

    def _links_changed(self) -> None:
        self._suit_breeding(keep_own=True)
        self.changed()

    def offer(self, labels: Labels, fresh: bool) -> None:
        if fresh or (self._page_id and self.document.web.find([self._page_id])[0] < 0):
            self._name_page(None)
            self.allowed.set_value("all")
        self._follow_selection()

    def _name_page(self, row: int | None) -> None:
        web = self.document.web
        self._page_id = "" if row is None else web.pages["id"][row]
        self.page.setText("" if row is None else web.label(row))
        self.page.setCursorPosition(0)

    def _follow_selection(self) -> bool:
        """Take the current page or, where none was ever named, a middling one. True if new."""
        document, before = self.document, self._page_id
        if document.current is not None:
            self._name_page(document.current)
        elif not self.page.text() and document.frame and document.web.size:
            self._name_page(middling_page(document.frame.scores))
        return self._page_id != before

    def _typed(self) -> None:
        if self.page.isModified():
            self.page.setModified(False)
            self._page_id = ""
            self.changed()

    def _selected(self) -> None:
        moved = self._follow_selection() or self.allowed.value == "selection"
        if moved and self._for_links:
            self.changed()

    def _hits_changed(self) -> None:
        if self._for_links and self.allowed.value == "hits":
            self.changed()

    def _ranked(self) -> None:
        if self.isVisible() and not self.page.text() and self._follow_selection():
            self.changed()
        elif self._for_links:
            self.ranking_changed()

    def lacks(self) -> str:
        document, allowed = self.document, self.allowed.value
        if not self._for_links:
            return ""
        if document.web.size < 2:
            return "Evolve needs a web of two pages or more. The parity problem needs none."
        if not self.page.text().strip():
            return "Select the page to lift."
        if allowed == "selection" and len(document.selection) < 2:
            return "Select the allowed pages on the graph, and the page to lift last."
        if allowed == "hits" and document.hits is None:
            return "There is no query. Search in Explore first, or allow all pages."
        return ""

    def work(self) -> Callable[[Progress], Result]:
        chances = self.crossover.value(), self.mutation.value()
        breeding = Breeding(self.population.value(), self.generations.value(), *chances)
        work = partial(learn_parity, breeding=breeding, seed=self.seed.value())
        if self._for_links:
            document, (alpha, rules) = self.document, self.ranking_settings()
            hits = None if document.hits is None else np.flatnonzero(document.hits)
            work = partial(
                lift,
                document.web,
                self._page_id or self.page.text().strip(),
                self.k.value(),
                breeding,
                allowed={"selection": document.selection, "hits": hits}.get(self.allowed.value),
                inward=self.inward.isChecked(),
                alpha=alpha,
                rules=rules,
                seed=self.seed.value(),
            )
        return lambda progress: work(progress=progress)

    def summarise(self, result: Result) -> Summary:
        steps = min(result.evolution.generations + 1, _MOST_STEPS)
        if isinstance(result, LearnedParity):
            bred = count(result.evolution.generations, "generation")
            return Summary(
                f"{result.correct} of {result.problem.cases} cases right after {bred}",
                f"The genome is a circuit of {result.problem.gates} gates, of which "
                f"{len(result.gates())} lead to the output.",
                (),
                steps,
                result.netlist(),
            )
        before, best, answers = result.before, result.best, result.answers
        rows = [(name, a.score, a.rank) for name, a in {"No new links": before, **answers}.items()]
        return Summary(
            f"{shortened(result.web.label(result.page), 30)}: score {score_text(before.score)} → "
            f"{score_text(best.score)}, rank {before.rank:,} → {best.rank:,}",
            result.verdict,
            result.notes,
            steps,
            pl.DataFrame(rows, ["answer", "score", "rank"], orient="row"),
            _TIPS,
            result.columns(),
            ["gain from new links"],
        )

    def present(self, result: Result) -> None:
        evolution = result.evolution
        at = np.union1d(fair_sample(len(evolution.best), 500), [0, evolution.generations])
        marks: list[Mark] = [
            Line(at, evolution.mean[at], "page", "mean of the population", width=1.5, dash=2),
            Line(at, evolution.best[at], label="best of the generation", width=2.5),
        ]
        if isinstance(result, Lift):
            ends = [0, evolution.generations]
            marks.append(Line(ends, [result.greedy.score] * 2, "hit", "greedy", dash=1))
            marks.insert(0, Line(ends, [result.before.score] * 2, "link", "no new links", width=1))
            up = Axis("score of the page")
        else:
            cases = result.problem.cases
            marks.append(Guide(y=cases))
            up = Axis("cases right", limits=(0.45 * cases, 1.03 * cases))
        self.fitness.draw(marks, Axis("generation", whole=True), up)
        self._below.setCurrentIndex(isinstance(result, LearnedParity))
        self._plots.setStretch(0, 2 if isinstance(result, LearnedParity) else 6)
        self._plots.setStretch(1, 3)
        self.apply_button.setEnabled(isinstance(result, Lift))

    def draw(self, result: Result, step: int) -> str:
        last = result.evolution.generations
        generation = step if last < _MOST_STEPS else step * last // (_MOST_STEPS - 1)
        self.fitness.set_cursor(generation)
        if isinstance(result, LearnedParity):
            self.parity.draw(result, generation)
        else:
            links, name = result.links(generation), partial(_short_name, result)
            sets = {key: answer.links for key, answer in result.answers.items()}
            sets["Genetic algorithm"] = links
            texts = {key: [f"{name(a)} → {name(b)}" for a, b in sets[key]] for key in sets}
            self.links.show_frame(pl.DataFrame(texts))
            if generation == last:  # The graph ends on the links that would be added.
                links = result.best.links
            self.light(Emphasis("new links", np.array([result.page]), links))
        return f"Generation {generation:,} of {last:,}"

    def pictures(self) -> Sequence[Plot]:
        more = isinstance(self.result, LearnedParity)
        return [self.fitness, *[self.parity.circuit, self.parity.cases] * more]

    def apply(self) -> None:
        """Add the best links to the web, as one edit."""
        if not isinstance(result := self.result, Lift):
            return
        document, added = self.document, count(len(result.best.links), "link")
        self.apply_button.setEnabled(False)

        def then() -> None:
            self.light(Emphasis("added links", np.array([result.page]), result.best.links))
            document.notify("evolve", Notice(f"Added {added}. Undo takes them away.", seconds=6))

        document.edit(result.edit, then)


def _short_name(result: Lift, row: int) -> str:
    name = result.web.label(row)
    return "this page" if row == result.page and len(name) > 14 else shortened(name, 18)
