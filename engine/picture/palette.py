"""The colour tokens of the two themes, shared by the window and by exported pictures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    """Colours as `#rrggbb`."""

    window: str
    card: str
    border: str
    hover: str
    text: str
    muted: str
    faint: str
    """Text that has stepped back, such as the pages that a query does not match."""
    track: str
    """Grooves, grid lines and bars that have stepped back."""
    accent: str
    accent_soft: str
    on_accent: str
    page_low: str
    page_high: str
    """Discs run from `page_low` to `page_high` as their score grows."""
    page: str
    link: str
    hit: str
    lit: str
    """What another view points at: a trap, a matrix cell's link, a teleport."""
    rise: str
    fall: str
    series: tuple[str, ...]
    """For categories: Okabe and Ito's colours, which colour-blind viewers can tell apart."""


LIGHT = Palette(
    window="#f3f4f7",
    card="#ffffff",
    border="#dfe3ea",
    hover="#f1f3f7",
    text="#1a2130",
    muted="#5a657b",
    faint="#79849a",
    track="#d9dee8",
    accent="#2260e6",
    accent_soft="#e7eefd",
    on_accent="#ffffff",
    page_low="#c9daf9",
    page_high="#1d50cf",
    page="#5885e6",
    link="#97a2b6",
    hit="#d97706",
    lit="#b0338f",
    rise="#0f7f59",
    fall="#b9402a",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a900", "#444b5a"),
)

DARK = Palette(
    window="#10141c",
    card="#1a202c",
    border="#2d3646",
    hover="#232b3a",
    text="#e8ecf4",
    muted="#a3aec2",
    faint="#808ca3",
    track="#364154",
    accent="#6c9bff",
    accent_soft="#22324f",
    on_accent="#0d1424",
    page_low="#33497a",
    page_high="#8db3ff",
    page="#5f8cec",
    link="#66738b",
    hit="#f5a524",
    lit="#ee82d0",
    rise="#46cf9f",
    fall="#ff8a73",
    series=("#3d9be0", "#e69f00", "#1fbf92", "#cc79a7", "#9bd5f7", "#f07526", "#f0e442", "#c5ccd9"),
)
