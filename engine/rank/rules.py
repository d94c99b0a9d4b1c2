"""The rules of a ranking, and the presets that courses use."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from ..errors import EigensurfError
from ..network import Repeats, SelfLinks
from ..wording import count

Dangling = Literal["all", "others", "self"]

DEFAULT_ALPHA = 0.85
SMOOTHING_RANGE = (1e-9, 10.0)
"""The values of ε that the slider and the curve span."""


@dataclass(frozen=True)
class Rules:
    """Everything but α that decides the scores. `teleport_to` holds page ids; none means all."""

    dangling: Dangling = "all"
    teleport_to: tuple[str, ...] = ()
    smoothing: float | None = None
    repeats: Repeats = "merge"
    self_links: SelfLinks = "keep"

    def __post_init__(self) -> None:
        # Callers give one page or many, by text or by number.
        pages: Any = self.teleport_to
        if isinstance(pages, Mapping) and (len(set(pages.values())) > 1 or not all(pages.values())):
            raise EigensurfError("teleport_to takes pages, which share alike, and no weights.")
        several = isinstance(pages, Iterable) and not isinstance(pages, str)
        pages = tuple(dict.fromkeys(map(str, pages if several else [pages])))
        object.__setattr__(self, "teleport_to", pages)
        for name, kind in (("dangling", Dangling), ("repeats", Repeats), ("self_links", SelfLinks)):
            if (value := getattr(self, name)) not in get_args(kind):
                raise EigensurfError(
                    f"{name} is one of {', '.join(get_args(kind))}; not {value!r}."
                )
        if self.smoothing is not None:
            if not (math.isfinite(self.smoothing) and self.smoothing > 0):
                raise EigensurfError(f"Smoothing must be above 0, not {self.smoothing:g}.")
            if self.teleport_to:
                raise EigensurfError("Smoothing cannot be combined with a teleport set.")

    @property
    def preset(self) -> str | None:
        """The name of the preset that these rules are, at any ε."""
        plain = self if self.smoothing is None else replace(self, smoothing=0.001)
        return next((name for name, rules in PRESETS.items() if rules == plain), None)

    def alpha(self, value: float) -> float | None:
        """The α to rank with where the slider stands at `value`: none under smoothing."""
        return None if self.smoothing else value

    def describe(self) -> list[str]:
        """The rules in plain words, to stand beside a result."""
        chosen = count(len(self.teleport_to), "chosen page")
        dangling = {
            "all": f"jump to {'them too' if self.teleport_to else 'all pages'}",
            "others": "link to every other page",
            "self": "keep their score",
        }
        phrases = [
            f"ε = {self.smoothing:g} added to every entry" if self.smoothing else "",
            f"teleports go to {chosen}" if self.teleport_to else "",
            f"dangling pages {dangling['all' if self.smoothing else self.dangling]}",
            f"repeated links {'merged' if self.repeats == 'merge' else 'counted'}",
            f"self-links {'kept' if self.self_links == 'keep' else 'dropped'}",
        ]
        return [phrase for phrase in phrases if phrase]


PRESETS = {
    "standard": Rules(),
    "other-pages": Rules(dangling="others"),
    "smoothed": Rules(smoothing=0.001),
}


def make_rules(rules: Rules | None = None, preset: str | None = None, **changes: Any) -> Rules:
    """`rules` or a preset, with each of the `changes` that is not None."""
    if not isinstance(rules, Rules | None):
        raise EigensurfError(f"rules takes a Rules object, not {rules!r}.")
    if preset is not None:
        if preset not in PRESETS:
            raise EigensurfError(f"The presets are {', '.join(PRESETS)}; not {preset!r}.")
        if rules is not None:
            raise EigensurfError("Give rules or a preset, not both.")
        rules = PRESETS[preset]
    changes = {name: value for name, value in changes.items() if value is not None}
    return replace(rules or Rules(), **changes)
