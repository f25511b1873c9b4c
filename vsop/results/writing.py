"""Writing files so that nothing is ever lost."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vsop.errors import VsopError

_LONGEST_LINE = 1 << 26  # an export may start with a line of all its symbols
_KINDS = {
    "a workspace": rb"PK\x03\x04.{26}workspace\.json",
    "a model": rb"PK\x03\x04.{26}model\.json",
    "a workbook or zip archive": rb"PK\x03\x04",
    "gzipped data": rb"\x1f\x8b",
    "a Parquet table": rb"PAR1\x15",
    "a database": rb"SQLite format 3\0|.{8}DUCK.\0",
    "a picture": rb"\x89PNG|%PDF-",
    "an exported value": rb"([^\n]*\n)?_i \d+\r?\n_o ",
}

# Kept for the process, not for a workspace: no calculator may overwrite another's data.
_sources: set[Path] = set()


def protect(path: str | os.PathLike[str]) -> None:
    """Remember that data or a script was read from `path`, so that `atomic_write` refuses it."""
    if (source := Path(os.path.expanduser(path))).is_file():
        _sources.add(source.resolve())


def check_name(path: str | os.PathLike[str]) -> None:
    """Refuse what no system takes as the name of a file."""
    if not str(path) or "\0" in str(path):
        raise VsopError("a file name cannot be empty or hold a NUL character")


@contextmanager
def atomic_write(path: str | os.PathLike[str], *, private: bool = False) -> Iterator[Path]:
    """Give a temporary file to write, which takes the place of `path` if the block succeeds.

    It has the same suffix, and only replaces a file of its own kind. A `private` file is for its
    owner only. A device or pipe, such as /dev/stdout, gets a copy of the content.
    """
    from hrm.replacing import replacing

    check_writable(path)
    target = Path(os.path.expanduser(path))
    is_stream = _is_stream(target)
    with (
        _writing(path),
        _copying(target) if is_stream else replacing(target, private=private) as temporary,
    ):
        yield temporary
        if not is_stream and target.exists():
            _require_same_kind(path, _kind(target), _kind(temporary))


def _kind(path: Path) -> str | None:
    """What a file holds, going by its first bytes; None if it is empty."""
    with path.open("rb") as file:
        start = file.readline(_LONGEST_LINE) + file.read(64)
    kinds = (kind for kind, mark in _KINDS.items() if re.match(mark, start, re.DOTALL))
    return next(kinds, "text or data") if start else None


def _require_same_kind(path: str | os.PathLike[str], old: str | None, new: str | None) -> None:
    if old and new and old != new:
        raise VsopError(
            f"{path} holds {old}, so it will not be replaced by {new}",
            "choose another name, or delete that file first",
        )


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a name that `atomic_write` could not or must not write to."""
    with _writing(path):
        target = Path(os.path.expanduser(path))
        if target.is_dir():
            raise VsopError(f"cannot write {path}: it is a folder")
        if not target.parent.is_dir():
            raise VsopError(f"cannot write {path}: there is no folder {target.parent}")
        if target.is_file() and any(p.exists() and p.samefile(target) for p in _sources):
            raise VsopError(
                f"{path} was loaded as data or as a script, so it will not be overwritten",
                "choose another name",
            )


@contextmanager
def _writing(path: str | os.PathLike[str]) -> Iterator[None]:
    check_name(path)
    try:
        yield
    except OSError as error:
        raise VsopError(f"cannot write {path}: {error.strerror or error}") from None


def _is_stream(target: Path) -> bool:
    # /dev/stdout links to a plain file when output is redirected; that must not be replaced.
    return target.exists() and (not target.is_file() or str(target.parent) in ("/dev", "/dev/fd"))


@contextmanager
def _copying(target: Path) -> Iterator[Path]:
    import shutil
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        temporary = Path(folder, f"content{target.suffix}")
        temporary.touch()
        yield temporary
        sys.stdout.flush()
        with temporary.open("rb") as written, target.open("ab") as stream:
            shutil.copyfileobj(written, stream)
