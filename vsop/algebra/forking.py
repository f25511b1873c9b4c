"""Makes `os.fork` wait for other threads' operations, which the child could never finish."""

import os
import threading
from typing import Any
from weakref import WeakSet

_PATIENCE_SECONDS = 0.05
_locks: WeakSet[Any] = WeakSet()
_listing = threading.RLock()  # guards `_locks`, and is held across a fork
_held: list[Any] = []


def hold_across_forks(lock: Any) -> None:
    """From now on, a fork takes this lock first."""
    with _listing:
        _locks.add(lock)


def _take_all() -> None:
    # A thread may hold one lock and want another, so on meeting a busy one, give all back.
    while True:
        _listing.acquire()
        for lock in list(_locks):
            if not lock.acquire(timeout=_PATIENCE_SECONDS):
                break
            _held.append(lock)
        else:
            return
        _release_all()
        with lock:
            pass


def _release_all() -> None:
    while _held:
        _held.pop().release()
    _listing.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
