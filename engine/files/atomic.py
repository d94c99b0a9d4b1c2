"""Writing a file so that it is either wholly new or wholly as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

from ..errors import FileError


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path, with the same suffix, that replaces `path` when the block succeeds.

    A full disk, an error or a killed process leaves the old file whole.
    """
    final = Path(os.path.realpath(path))
    temporary = final.with_name(f".saving-{secrets.token_hex(4)}{final.suffix}")
    try:
        if final.exists() and not final.is_file():
            raise FileError(path, "cannot be written: it is not an ordinary file.")
        if final.exists() and not os.access(final, os.W_OK):
            raise FileError(path, "cannot be written: it is read-only.")
        temporary.touch(exist_ok=False)
        if final.exists():
            shutil.copymode(final, temporary)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(final)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
