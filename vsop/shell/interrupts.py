"""Keeps Ctrl-C out of imports: a half-imported PyTorch or NumPy would stay broken all session."""

import _thread
import signal
import threading
from collections.abc import Callable
from types import FrameType

_RETRY_SECONDS = 0.05


def _importing(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_globals.get("__name__") != "importlib._bootstrap":
        frame = frame.f_back
    return frame is not None


class WholeImports:
    """In its `with` block, Ctrl-C during an import is announced at once, and raised after it."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._retry: threading.Timer | None = None
        self._active = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if not _importing(frame):
            raise KeyboardInterrupt
        if self._retry is None:
            self._announce("stopping as soon as a library has loaded")
        else:
            self._retry.cancel()
        self._retry = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main)
        self._retry.start()

    def __enter__(self) -> None:
        if self._active:
            signal.signal(signal.SIGINT, self._interrupt)

    def __exit__(self, *_: object) -> None:
        if self._retry is not None:
            self._retry.cancel()
        if self._active:
            signal.signal(signal.SIGINT, signal.default_int_handler)
