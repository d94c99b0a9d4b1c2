"""One file being read: its content, the choices in force, and the account given to the user."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..errors import FileError
from ..progress import Progress, quiet
from .choices import AUTOMATIC, Choices
from .content import Content
from .table import Table, split_table
lazy from .workbook import read_sheet


def tracked[T](
    items: Sequence[T], progress: Progress, every: int = 1, label: str = ""
) -> Iterator[T]:
    """The items, with a report of the share done before each run of `every`."""
    for start in range(0, len(items), every):
        progress(start / len(items), label)
        yield from items[start : start + every]


@dataclass
class Reading:
    content: Content
    choices: Choices = AUTOMATIC
    progress: Progress = quiet
    facts: list[str] = field(default_factory=list)
    """Phrases for the summary line."""
    notes: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    """What had to be assumed."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many rows were skipped, by what they were."""
    columns: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet_words: str = "link|edge|matrix"
    """What the wanted sheet of a workbook is likely to be called."""

    def __post_init__(self) -> None:
        self.asked = self.choices
        """The user's own choices. `choices` gains what is worked out."""

    @property
    def text(self) -> str:
        return self.content.text

    @cached_property
    def table(self) -> Table:
        """The whole file as rows of cells."""
        if self.content.is_workbook:
            return read_sheet(self)
        if not self.content.is_long:
            return self.sample
        separator = self.sample.separator
        return split_table(self.text, self.content.path, separator, self.advance)

    @cached_property
    def sample(self) -> Table:
        """The first rows: all of them, unless the file is long."""
        if self.content.is_workbook:
            return self.table
        content = self.content
        table = split_table(content.head, content.path, self.choices.separator, cut=content.is_long)
        self.settle(separator=table.separator)
        return table

    def advance(self, share: float, label: str = "") -> None:
        """Report the share parsed. The first fifth of the bar is for fetching the bytes."""
        self.progress(0.2 + 0.8 * share, label or f"Reading {self.content.path.name}")

    def settle(self, **choices: Any) -> None:
        self.choices = replace(self.choices, **choices)

    def refusal(self, cause: str, line: int | None = None) -> FileError:
        return FileError(self.content.path, cause, line)

    def refusal_at(self, cause: str, position: int) -> FileError:
        """A refusal that names the line of a position in `text`."""
        return self.refusal(cause, self.text.count("\n", 0, position) + 1)
