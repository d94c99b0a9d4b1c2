"""The errors that users are meant to see. Anything else is a fault of the program."""

from os import PathLike
from pathlib import Path


class EigensurfError(ValueError):
    """A refusal. Its text is the whole message: the cause and, where there is one, the cure."""


class FileError(EigensurfError):
    """A file that cannot be read or written, with the line at fault where there is one."""

    def __init__(self, path: str | PathLike[str], cause: str, line: int | None = None) -> None:
        self.path, self.cause, self.line = Path(path), cause, line
        where = self.path.name or str(path)
        super().__init__(f"{where}, line {line}: {cause}" if line else f"{where}: {cause}")


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
