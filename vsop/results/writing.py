"""Writing files so that nothing is ever lost."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vsop.errors import VsopError

# Kept for the process, not for a workspace: no calculator may overwrite another's data.
_sources: set[Path] = set()


def protect(path: str | Path) -> None:
    """Remember that data was loaded from `path`, so that `atomic_write` refuses it."""
    if (source := Path(os.path.expanduser(path))).is_file():
        _sources.add(source.resolve())


def check_name(path: str | Path) -> None:
    """Refuse what no system takes as the name of a file."""
    if not str(path) or "\0" in str(path):
        raise VsopError("a file name cannot be empty or hold a NUL character")


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Give a temporary file to write, which takes the place of `path` if the block succeeds.

    The temporary file has the same suffix. The old file's permissions are kept, a symbolic link
    is followed, and a device or pipe, such as /dev/stdout, gets a copy of the content.
    """
    check_writable(path)
    target = Path(os.path.expanduser(path))
    with (
        _writing(path),
        _copying(target) if _is_stream(target) else _replacing(target) as temporary,
    ):
        yield temporary


def check_writable(path: str | Path) -> None:
    """Refuse a name that `atomic_write` could not or must not write to."""
    with _writing(path):
        target = Path(os.path.expanduser(path))
        if target.is_dir():
            raise VsopError(f"cannot write {path}: it is a folder")
        if not target.parent.is_dir():
            raise VsopError(f"cannot write {path}: there is no folder {target.parent}")
        if target.is_file() and any(p.exists() and p.samefile(target) for p in _sources):
            raise VsopError(
                f"{path} was loaded as data, so it will not be overwritten", "choose another name"
            )


@contextmanager
def _writing(path: str | Path) -> Iterator[None]:
    check_name(path)
    try:
        yield
    except OSError as error:
        raise VsopError(f"cannot write {path}: {error.strerror or error}") from None


def _is_stream(target: Path) -> bool:
    # /dev/stdout links to a plain file when output is redirected; that must not be replaced.
    return target.exists() and (not target.is_file() or str(target.parent) in ("/dev", "/dev/fd"))


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    real = Path(os.path.realpath(target))
    old_mode = stat.S_IMODE(real.stat().st_mode) if os.path.lexists(real) else None
    if old_mode is not None and not os.access(real, os.W_OK):
        raise PermissionError("it is read-only")
    temporary = real.with_name(f".vsop-{os.urandom(6).hex()}{target.suffix}")
    try:
        temporary.touch(mode=0o666 if old_mode is None else 0o600, exist_ok=False)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if old_mode is not None:
            temporary.chmod(old_mode)
        temporary.replace(real)
    finally:
        temporary.unlink(missing_ok=True)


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
