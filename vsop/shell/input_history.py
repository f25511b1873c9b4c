"""The lines of earlier sessions. No fault of their file stops the prompt."""

import os
import re
from collections.abc import Callable

from prompt_toolkit.history import FileHistory

_STRAY = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffd]")
_MOST_RECALLED = 10_000


def history_path() -> str:
    """`VSOP_HISTORY`, or a file in the user's folder for such state."""
    if path := os.environ.get("VSOP_HISTORY"):
        return os.path.expanduser(path)
    from platformdirs import user_state_dir

    return os.path.join(user_state_dir("vsop", appauthor=False), "history")


class InputHistory(FileHistory):
    """A history file that only its owner can read. Its first fault gets a warning."""

    def __init__(self, path: str, warn: Callable[[str], None]) -> None:
        super().__init__(path)
        self._path = path
        self._warn = warn
        self._warned = False
        self._earlier = self._read()  # now, so that a warning comes before the prompt is drawn

    def _read(self) -> list[str]:
        try:
            self._create()
        except OSError as error:
            self._cannot("written", error)
        try:
            entries = list(super().load_history_strings()) if os.path.isfile(self._path) else []
        except OSError as error:
            self._cannot("read", error)
            return []
        del entries[_MOST_RECALLED:]
        sound = [entry for entry in entries if not _STRAY.search(entry)]
        if len(sound) < len(entries) or self._holds_other_text():
            self._fault("holds stray bytes; those lines are left out")
        return sound

    def _holds_other_text(self) -> bool:
        """Whether a line is neither an entry nor its date, which the library passes over."""
        if not os.path.isfile(self._path):
            return False
        with open(self._path, "rb") as file:
            return re.search(rb"^[^+#\n]", file.read(), re.MULTILINE) is not None

    def _create(self) -> None:
        os.makedirs(os.path.dirname(self._path) or ".", exist_ok=True)
        os.close(os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600))

    def _cannot(self, verb: str, error: OSError) -> None:
        self._fault(f"cannot be {verb}: {error.strerror}")

    def _fault(self, text: str) -> None:
        if not self._warned:
            self._warned = True
            self._warn(f"the history file {self._path} {text}")

    def load_history_strings(self) -> list[str]:
        """The earlier entries, newest first."""
        return self._earlier

    def store_string(self, string: str) -> None:
        """Appends an entry, unless it would count as stray bytes at the next start."""
        if not _STRAY.search(string.encode(errors="surrogatepass").decode(errors="replace")):
            try:
                super().store_string(string)
            except OSError as error:
                self._cannot("written", error)
