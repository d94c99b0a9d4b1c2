"""A file's bytes and text: the one place that opens, unpacks and decodes."""

import bz2
import gzip
import io
import lzma
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import IO, Any

import chardet

from ..errors import FileError
from ..memory import require_memory
from ..progress import Progress, quiet
from . import limits

type FilePath = str | PathLike[str]

START = 2**18
"""The bytes from which a file's format is worked out."""

_PACKERS = {b"\x1f\x8b": gzip, b"BZh91AY": bz2, b"\xfd7zXZ": lzma}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def encoding_of(data: bytes, path: FilePath) -> str:
    modern = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, max_bytes=len(data) + 1, encoding_era=modern)["encoding"]
    if encoding is None:
        raise FileError(path, "this is a binary file, not text in a format that Eigensurf reads.")
    return encoding


def decode(data: bytes, path: FilePath, encoding: str | None = None) -> str:
    """Bytes as text, with `\\n` for every line ending."""
    return _plain(data.decode(encoding or encoding_of(data, path), "replace"))


def _plain(text: str) -> str:
    """With one kind of line ending, accents composed, and no code fence from a chat or README."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        text = text[text.index("\n") : text.rindex("```")]
    return unicodedata.normalize("NFC", text)


class Content:
    """What a file holds, unpacked where it is compressed. Each view is made on first use."""

    def __init__(self, path: FilePath, progress: Progress = quiet) -> None:
        self.path, self.progress = Path(path), progress
        self._held: bytes | None = None
        self._encoding: str | None = None

    @classmethod
    def of_text(cls, text: str, name: FilePath) -> Content:
        content = cls(name)
        content._held = text.encode(errors="replace")
        content.text = content.head = _plain(content._held.decode())
        return content

    @property
    def suffix(self) -> str:
        """In lower case, and `.csv` for `.csv.gz`."""
        packed = self.path.suffix.lower() in (".gz", ".bz2", ".xz")
        return Path(self.path.stem if packed else self.path).suffix.lower()

    @contextmanager
    def _stored(self) -> Iterator[IO[bytes]]:
        try:
            if self._held is None and self.path.is_fifo():
                self._held = self.path.read_bytes()  # A pipe can be read only once.
            with self.path.open("rb") if self._held is None else io.BytesIO(self._held) as stream:
                yield stream
        except FileNotFoundError:
            raise FileError(self.path, "there is no such file.") from None
        except EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile:
            raise FileError(self.path, "the compressed file is cut short or damaged.") from None
        except OSError as error:
            raise FileError(self.path, f"cannot be read: {error.strerror or error}.") from error

    @cached_property
    def stored_size(self) -> int:
        with self._stored() as stream:
            return stream.seek(0, io.SEEK_END)

    @cached_property
    def packer(self) -> Any:
        """The module that unpacks this file, or None."""
        with self._stored() as stream:
            magic = stream.read(8)
        return next((module for sign, module in _PACKERS.items() if magic.startswith(sign)), None)

    def blocks(self, size: int) -> Iterator[tuple[bytes, float]]:
        """The bytes a block at a time, each with the share of the file that has been read."""
        packer, stored_size, total = self.packer, max(self.stored_size, 1), 0
        with self._stored() as stored:
            stream = packer.open(stored) if packer else stored
            while block := stream.read(size):
                total += len(block)
                if total > max(limits.FREE_EXPANSION, limits.MOST_EXPANSION * stored.tell()):
                    cause = f"it unpacks to more than {limits.MOST_EXPANSION} times its size."
                    raise FileError(self.path, f"{cause} If that is right, unpack it first.")
                yield block, min(stored.tell() / stored_size, 1)

    def decode_part(self, data: bytes) -> str:
        """A part of the file as text. All parts get one encoding, so that names stay alike."""
        if not self._encoding and not data.isascii():
            self._encoding = encoding_of(data, self.path)
        return decode(data, self.path, self._encoding)

    @cached_property
    def start(self) -> bytes:
        return next(self.blocks(START), (b"", 1))[0]

    @cached_property
    def data(self) -> bytes:
        blocks, total = [], 0
        for block, share in self.blocks(2**23):
            total += len(block)
            expected = total if self.packer else max(total, self.stored_size)
            if expected > limits.MOST_BYTES:
                most = limits.MOST_BYTES // 2**30
                raise FileError(self.path, f"only a link list may be larger than {most} GB.")
            require_memory(8 * expected, "This file")
            self.progress(0.2 * share, f"Reading {self.path.name}")
            blocks.append(block)
        return b"".join(blocks)

    @cached_property
    def text(self) -> str:
        self._encoding = encoding_of(self.data, self.path)
        return decode(self.data, self.path, self._encoding)

    @property
    def guessed_encoding(self) -> str | None:
        """The encoding that the text was read in, unless it is one that cannot be mistaken."""
        sure = self._encoding is None or self._encoding.lower().startswith(("ascii", "utf"))
        return None if sure else self._encoding

    @cached_property
    def head(self) -> str:
        """The text of the first lines: all of it, unless the file is long."""
        if not self.is_long:
            return self.text
        text = decode(self.start, self.path)
        return text[: text.rfind("\n") + 1] or text

    @property
    def is_long(self) -> bool:
        """Whether `head` may fall short of `text`."""
        return len(self.start) == START and not self.is_workbook

    @property
    def is_folder(self) -> bool:
        return self._held is None and self.path.is_dir()

    @property
    def is_workbook(self) -> bool:
        return self.start.startswith(_WORKBOOKS)

    @property
    def is_matlab(self) -> bool:
        return self.start.startswith(b"MATLAB ") and b"MAT-file" in self.start[:32]


def read_text(path: FilePath) -> str:
    """A text file's content, whatever its encoding and line endings, and unpacked if need be."""
    return Content(path).text
