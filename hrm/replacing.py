"""Replaces a file whole or not at all. `vsop` writes all its files with this too."""

import os
import shutil
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_OWNER_ONLY = 0o700
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def replacing(target: Path, *, private: bool = False) -> Iterator[Path]:
    """Gives a draft with the same suffix, which takes the target's place if the block succeeds.

    A symbolic link is followed. The old file's permissions are kept, but a `private` file is for
    its owner only. A failure is an `OSError`.
    """
    real = Path(os.path.realpath(target))
    old_mode = stat.S_IMODE(real.stat().st_mode) if os.path.lexists(real) else None
    if old_mode is not None and not os.access(real, os.W_OK):
        raise PermissionError("it is read-only")
    # A folder hides the draft from other users, and holds whatever a library puts beside it.
    with _scratch_folder(real.with_name(f".vsop-{os.urandom(6).hex()}")) as folder:
        draft = folder / f"draft{target.suffix}"
        draft.touch()
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        mode = stat.S_IMODE(draft.stat().st_mode) if old_mode is None else old_mode
        draft.chmod(mode & _OWNER_ONLY if private else mode)
        draft.replace(real)


@contextmanager
def _scratch_folder(folder: Path) -> Iterator[Path]:
    """A new folder that goes with the block, even if a signal ends the process meanwhile."""

    def remove_and_end(number: int, _: object) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    fatal = [n for n in _ENDING_SIGNALS if may_handle and signal.getsignal(n) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, remove_and_end)
        folder.mkdir(_OWNER_ONLY)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
