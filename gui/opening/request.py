"""What to open and how to read it."""

from dataclasses import dataclass, field
from pathlib import Path

from ...engine import files
from ...engine.files import Choices
from ...engine.progress import Progress


@dataclass(frozen=True)
class Request:
    """Files in their roles, or pasted `text` in place of `links`."""

    links: Path | None = None
    pages: Path | None = None
    keywords: Path | None = None
    choices: Choices = field(default_factory=Choices)
    text: str | None = None
    more_pages: tuple[Path, ...] = ()

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.links, self.pages, *self.more_pages, self.keywords) if path]

    @property
    def page_files(self) -> list[Path]:
        return [self.pages, *self.more_pages] if self.pages else []

    def read(self, progress: Progress) -> files.Opened:
        if self.text is not None:
            return files.open_text(self.text, self.choices, progress=progress)
        if self.links:
            return files.open_web(
                self.links, self.page_files, self.keywords, self.choices, progress
            )
        if self.pages:
            return files.open_web(
                self.pages, self.more_pages, self.keywords, Choices("pages"), progress
            )
        return files.open_web(self.keywords, choices=Choices("keywords"), progress=progress)
