"""A file as the parts that it holds: itself, or the files in a zip."""

import hashlib
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Self
from zipfile import BadZipFile, ZipFile, ZipInfo

import chardet

from bot.history.files import limits
from bot.history.files.limits import MB, UnreadableFile, check_size, limit_unpacked, naming_file

ZIP_START = (b"PK\x03\x04", b"PK\x05\x06")
ZIP_FAULTS = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
# What Windows, Excel and editors save text as.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "cp949", "gb18030", "big5"]
ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman"]
# Never unpacked, and no part of a zip's limits: Takeout sends a member's uploads along with their history.
UNREAD = re.compile(
    r"__MACOSX/|\.(?:mp[34]|m4[av]|flac|ogg|wav|mov|mkv|webm|avi|jpe?g|png|gif|webp|pdf)$", re.IGNORECASE
)
WORKBOOK = "xl/workbook.xml"


@dataclass(frozen=True)
class File:
    name: str
    content: Path | bytes

    @classmethod
    def at(cls, path: Path) -> Self:
        return cls(path.name.encode(errors="replace").decode() or str(path), path)

    def open(self) -> io.BufferedReader | io.BytesIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        if self.content.is_dir():
            raise UnreadableFile("it is a folder. Name the files in it.")
        if not self.content.is_file():
            raise UnreadableFile("there is no such file.")
        try:
            return self.content.open("rb")
        except PermissionError:
            raise UnreadableFile("Auxcord is not allowed to read it.") from None

    def size(self) -> int:
        with self.open() as stream:
            return stream.seek(0, io.SEEK_END)

    @cached_property
    def digest(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


@dataclass(frozen=True)
class Part:
    name: str
    data: bytes
    label: str  # how messages name it

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(ZIP_START)  # any other zip has been unpacked

    @cached_property
    def encoding(self) -> str | None:
        """None for a file that is not text."""
        return chardet.detect(self.data, max_bytes=len(self.data) + 1, include_encodings=ENCODINGS)["encoding"]

    @property
    def code_page(self) -> str | None:
        """The encoding, where it is a guess."""
        return None if self.data.isascii() or "utf" in str(self.encoding).lower() else self.encoding

    def lines(self) -> IO[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")


def parts_of(file: File) -> Iterator[Part]:
    """One at a time, so that a large archive is never in memory whole."""
    with naming_file(file.name), file.open() as stream:
        check_size(file.name, size := file.size())
        zipped = stream.read(4) in ZIP_START
        stream.seek(0)
        if zipped:
            yield from _Unpacker(file.name).unpack(stream, file.name, 1)
        else:
            yield Part(file.name, stream.read(size), file.name)  # without a size, it is copied once more


class _Unpacker:
    def __init__(self, name: str) -> None:
        self.name = name
        self.bytes = self.parts = 0

    def unpack(self, file: IO[bytes], name: str, depth: int) -> Iterator[Part]:
        if depth > limits.MAX_NESTING:
            raise UnreadableFile(f"it has zips nested more than {limits.MAX_NESTING} deep.")
        try:
            with ZipFile(file) as archive:
                entries = self._entries(archive, depth)
                if any(entry.filename == WORKBOOK for entry in entries):
                    file.seek(0)
                    yield Part(name, file.read(), self.name if depth == 1 else self._label(name))
                    return
                for entry in entries:
                    with archive.open(entry) as packed:
                        data = packed.read(entry.file_size)  # never more than the size that was checked
                    if data.startswith(ZIP_START):
                        yield from self.unpack(io.BytesIO(data), entry.filename, depth + 1)
                    else:
                        yield Part(entry.filename, data, self._label(entry.filename))
        except ZIP_FAULTS:
            raise UnreadableFile("the zip is damaged or cut short. Download it again.") from None

    def _label(self, path: str) -> str:
        return f"{self.name} ({PurePosixPath(path).name})"

    def _entries(self, archive: ZipFile, depth: int) -> list[ZipInfo]:
        entries = [entry for entry in archive.infolist() if not entry.is_dir() and not UNREAD.search(entry.filename)]
        self.parts += len(entries)
        self.bytes += sum(entry.file_size for entry in entries)
        if self.parts > limits.MAX_PARTS:
            raise UnreadableFile(f"it holds over {limits.MAX_PARTS:,} files, which is the limit.")
        if self.bytes > limits.MAX_UNPACKED_BYTES:
            raise UnreadableFile(f"it unpacks to over {limits.MAX_UNPACKED_BYTES // MB:,} MB, which is the limit.")
        limit_unpacked(max((entry.file_size for entry in entries), default=0))
        if any(entry.flag_bits & 1 for entry in entries):
            raise UnreadableFile("the zip has a password. Unpack it and import the files in it.")
        if depth == 1 and any(entry.filename == "content.xml" for entry in entries):
            raise UnreadableFile("it is an OpenDocument spreadsheet or text. Save it as CSV, and import that.")
        if depth == 1 and any(entry.filename == "word/document.xml" for entry in entries):
            raise UnreadableFile("it is a Word document. Save it as plain text, and import that.")
        return entries
