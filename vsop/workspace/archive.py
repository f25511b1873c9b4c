"""The container of a workspace file: a zip archive of a JSON header, integer arrays and bytes."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike, fspath
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from vsop.data.files import reading
from vsop.errors import VsopError
from vsop.limits import MAX_FILE_BYTES, MAX_WORKSPACE_HEADER_BYTES
from vsop.results.writing import atomic_write

VERSION = 2
_FORMAT = "vsop workspace"
_HEADER = "workspace.json"
_CHUNK_BYTES = 1 << 20  # packed or unpacked at a time, so that Ctrl-C is heard
_TYPES = {"i32": "<i4", "i64": "<i8", "f64": "<f8"}
# What the zip and JSON readers raise on damaged bytes.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, RuntimeError)

type Path = str | PathLike[str]
type Member = bytes | NDArray[Any]


class DamageError(VsopError):
    """A file that is no workspace, or no longer one."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{fspath(path)} is damaged, or is not a file that save wrote: {cause}")


def write_archive(
    path: Path, header: Mapping[str, Any], members: Mapping[str, Member], private: bool
) -> None:
    """Writes the file, all or nothing. The suffix of an array's name says how it is stored."""
    text = json.dumps({"format": _FORMAT, "version": VERSION, **header}, allow_nan=False)
    contents = {name: _encoded(name, member) for name, member in members.items()}
    contents = {_HEADER: memoryview(text.encode()), **contents}
    _check_sizes(path, len(text), sum(map(len, contents.values())))
    with (
        atomic_write(fspath(path), private=private) as temporary,
        ZipFile(temporary, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, content in contents.items():
            with archive.open(name, "w", force_zip64=True) as member:
                for start in range(0, len(content), _CHUNK_BYTES):
                    member.write(content[start : start + _CHUNK_BYTES])


def _encoded(name: str, member: Member) -> memoryview:
    if isinstance(member, bytes):
        return memoryview(member)
    array = member.astype(_TYPES[name.rpartition(".")[2]])
    if array.dtype.kind == "i":
        later, earlier, steps = member[1:], member[:-1], array[1:]
        np.subtract(later, earlier, out=steps, casting="unsafe")
    return array.view(np.uint8).data


def _check_sizes(path: Path, header: int, total: int) -> None:
    for size, limit, what in (
        (total, MAX_FILE_BYTES, "a workspace"),
        (header, MAX_WORKSPACE_HEADER_BYTES, "the names in a workspace"),
    ):
        if size > limit:
            message = f"{fspath(path)} is past the limit for {what}: {limit >> 20:,} MiB, unpacked"
            raise VsopError(message, "keep fewer or smaller values in one file")


class Archive:
    """An open file. Each member is checked against its CRC-32 when it is read."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path = path
        self._archive = archive
        self.names = set(archive.namelist())
        members = archive.infolist()
        self.require(_HEADER in self.names, f"it has no {_HEADER}")
        known = all(member.compress_type in (ZIP_STORED, ZIP_DEFLATED) for member in members)
        self.require(known, "it is packed by an unknown method")
        _check_sizes(path, archive.getinfo(_HEADER).file_size, sum(m.file_size for m in members))
        with _unpacking(path, f"its {_HEADER} cannot be read"):
            self.header: Any = json.loads(self.read(_HEADER))
        match self.header:
            case {"format": str(name), "version": int(version)} if name == _FORMAT and version > 0:
                if version > VERSION:
                    message = f"{fspath(path)} has format {version}, from a later release"
                    raise VsopError(message, f"this one reads up to format {VERSION}: upgrade vsop")
            case _:
                raise DamageError(path, "its header names no format")

    def require(self, condition: object, cause: str) -> None:
        """Refuses the file unless a condition holds."""
        if not condition:
            raise DamageError(self.path, cause)

    def read(self, name: str) -> bytearray:
        """The content of a member."""
        content = bytearray()
        with (
            _unpacking(self.path, f"its {name} cannot be read"),
            self._archive.open(name) as member,
        ):
            while chunk := member.read(_CHUNK_BYTES):
                content += chunk
        return content

    def array(self, name: str) -> NDArray[Any]:
        """A member that `write_archive` was given as an array."""
        stored = np.dtype(_TYPES[name.rpartition(".")[2]])
        content = self.read(name)
        self.require(len(content) % stored.itemsize == 0, f"its {name} is cut short")
        array = np.frombuffer(content, stored).astype(stored.name, copy=False)
        return np.cumsum(array, dtype=array.dtype, out=array) if stored.kind == "i" else array


@contextmanager
def read_archive(path: Path) -> Iterator[Archive]:
    """Opens a file, and checks its format, version and unpacked size."""
    with reading(fspath(path)) as stream:
        with _unpacking(path, "it is not a whole zip archive"):
            archive = ZipFile(stream)
        yield Archive(path, archive)


@contextmanager
def _unpacking(path: Path, cause: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise DamageError(path, cause) from None
