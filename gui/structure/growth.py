"""Growing a web from a model, and how PageRank differs between the models."""

from dataclasses import replace

from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from ...engine.errors import EigensurfError
from ...engine.network import Network
from ...engine.progress import Progress
from ...engine.structure.models import MODELS, MOST_LINKS_EACH, MOST_PAGES, SETTINGS, generate
from ...engine.structure.scores import PROFILE_PAGES, Profile, model_profiles, profile
from ..document import Document
from ..widgets.basics import Choice, box, button, captioned, column, described, label, row, rule
from ..widgets.inputs import seed_box, whole_number
from ..widgets.marks import Line
from ..widgets.panel import Panel
from ..widgets.plot import Axis, Plot
from ..widgets.slider import NumberBox


class GrowthView(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        titles = {name: model.title for name, model in MODELS.items()}
        self.model = Choice("Model", titles, lambda _: self._choose(), "How the links come about.")
        self.model.set_value("preferential")
        changed = self.invalidate
        self.pages = whole_number("Pages", "How many pages.", (2, MOST_PAGES), 1000, changed)
        tip = "The mean number of out-links."
        self.links = whole_number("Links a page", tip, (1, MOST_LINKS_EACH), 4, changed)
        tip = "The same seed and settings always give the same web."
        self.seed = seed_box(tip, changed)
        self.settings = {name: self._setting(name) for name in SETTINGS}
        self._boxes = {
            name: box(captioned(name.capitalize(), field)) for name, field in self.settings.items()
        }
        self.about = label(role="muted", wrap=True)
        self.problem = label(role="problem", wrap=True)
        self.grow = button(
            "Grow and open",
            self._grow,
            "Open this web in place of the present one.",
            role="primary",
        )
        self.plot = Plot("PageRank under each model")
        self.caption = label(role="caption", wrap=True)
        fields = (self.model, self.pages, self.links, self.seed)
        shared = (captioned(field.accessibleName(), field) for field in fields)
        self.setLayout(
            column(
                row(*shared, *self._boxes.values(), None),
                row((self.about, 1), self.grow, spacing=16),
                self.problem,
                rule(),
                label("How the models share out PageRank", "heading"),
                (self.plot, 1),
                self.caption,
            )
        )
        self._choose()
        self.follow(document.frame_changed)

    def refresh(self) -> None:
        document = self.document
        if document.frame and document.ranking is None:
            return  # In a drag: the plot follows when α has come to rest.
        sizes = self.pages.value(), self.links.value(), self.seed.value()
        settings = {name: field.value() for name, field in self.settings.items()}
        # The chosen pages of the open web mean nothing in another.
        rules, frame = replace(document.rules, teleport_to=()), document.frame
        alpha = rules.alpha(document.alpha)

        def work(job: Progress) -> dict[str, Profile]:
            found = model_profiles(*sizes, settings, alpha, rules, job)
            return found | ({"": profile(frame.scores)} if frame and len(frame.scores) > 1 else {})

        self.compute(
            work,
            self._draw,
            kind="profiles",
            failed=lambda refusal: self.plot.say(str(refusal)),
            stopped=lambda: self.plot.say("Stopped. Change a setting to start again."),
            label="Comparing the models",
        )

    def _setting(self, name: str) -> QSpinBox | QDoubleSpinBox:
        setting, title = SETTINGS[name], name.capitalize()
        if setting.whole:
            span, default = (int(setting.low), int(setting.high)), int(setting.default)
            return whole_number(title, setting.about, span, default, self.invalidate)
        field = described(NumberBox(), title, setting.about)
        field.set_span(setting.low, setting.high, logarithmic=False)
        field.setSingleStep(0.05 if setting.high == 1 else 0.5)
        field.setValue(setting.default)
        field.setFixedWidth(76)
        field.valueChanged.connect(self.invalidate)
        return field

    def _choose(self) -> None:
        model = MODELS[self.model.value]
        self.about.setText(model.about)
        self.problem.hide()
        for name, holder in self._boxes.items():
            holder.setVisible(name in model.settings)
        self.invalidate()

    def _draw(self, profiles: dict[str, Profile]) -> None:
        lines = []
        for k, (name, found) in enumerate(profiles.items()):
            title = f"{MODELS[name].title if name else 'The open web'} ({found.top_share:.0%})"
            width, dash = (3.5, 0) if name == self.model.value else (1.8, k % 4 + 1 if name else 0)
            ink = k if name else "text"
            lines.append(Line(found.shares, found.scores, ink, title, width=width, dash=dash))
        across = Axis("place in the ranking, as a share of all pages", log=True, percent=True)
        self.plot.draw(lines, across, Axis("score ÷ mean score", log=True))
        smaller = f" The models are drawn at {PROFILE_PAGES:,} pages."
        self.caption.setText(
            "The steeper the line, the more unequal the scores. In brackets: the share of all "
            f"score that the best 1% of pages hold.{smaller * (self.pages.value() > PROFILE_PAGES)}"
        )

    def _grow(self) -> None:
        for field in (self.pages, self.links, self.seed, *self.settings.values()):
            field.interpretText()  # A click on the button does not take the focus from them.
        name = self.model.value
        sizes = self.pages.value(), self.links.value(), self.seed.value()
        settings = {key: self.settings[key].value() for key in MODELS[name].settings}
        self.problem.hide()

        def failed(refusal: EigensurfError) -> None:
            self.problem.setText(str(refusal))
            self.problem.show()

        def done(web: Network) -> None:
            self.document.request_open(web, "Structure")

        self.compute(
            lambda job: generate(name, *sizes, progress=job, **settings),
            done,
            kind="grow",
            failed=failed,
            label="Growing the web",
        )
