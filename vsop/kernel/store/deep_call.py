"""Runs an operation on a thread whose stack has room for one call per symbol."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import Any

import cython

from vsop.errors import MemoryLimitError, VsopError
from vsop.kernel.store.store import COMPILED

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.store.store import Store

DEEP_STACK = 255 << 20
STACK_PER_SYMBOL = 1024


class DeepCall(threading.Thread):
    """One such run."""

    starting = threading.Lock()  # the stack size of new threads is a setting of the process

    def __init__(self, store: Store, operation: Callable[..., Any], arguments: list[Any]) -> None:
        super().__init__(daemon=True)
        self.store = store
        self.call = (operation, arguments)
        self.stack = min((8 << 20) + STACK_PER_SYMBOL * store.levels.size, DEEP_STACK) & -(1 << 16)
        self.outcome: Any = None
        self.error: BaseException | None = None
        self.done = threading.Event()
        self.abandoned = False

    def run(self) -> None:
        """What the thread does."""
        store: Store = self.store
        operation, arguments = self.call
        limit = sys.getrecursionlimit()
        try:
            if not COMPILED:
                sys.setrecursionlimit(limit + 4 * store.levels.size)
            store.begin(self.stack - (1 << 20))
            if not self.abandoned:
                self.outcome = operation(*arguments)
        except RecursionError:
            self.error = VsopError("the diagram is too deep for this operation")
        except BaseException as error:
            self.error = error.with_traceback(None)
        finally:
            sys.setrecursionlimit(limit)
            self.done.set()

    def result(self) -> Any:
        """Runs the operation, and passes Ctrl-C on to it."""
        try:
            with self.starting:
                usual = threading.stack_size(self.stack)
                try:
                    self.start()
                except RuntimeError:
                    raise MemoryLimitError("the system has no memory for a deep stack") from None
                finally:
                    threading.stack_size(usual)
            while not self.done.wait(0.05):
                pass
        except BaseException:
            self.abandoned = self.store.cancelled = True
            while self.ident is not None and not self.done.is_set():
                try:  # noqa: SIM105 - the store is in use until the thread has stopped
                    self.done.wait()
                except KeyboardInterrupt:
                    pass
            raise
        if self.error is not None:
            raise self.error
        return self.outcome
