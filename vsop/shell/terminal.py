"""Output for the command line: errors, and progress bars where there is a terminal."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, TextIO

from vsop.algebra.names import printable
from vsop.errors import VsopError
from vsop.workspace.output import Output

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.3  # a job that ends sooner shows no bar
_DIM, _YELLOW = "2", "33"
# How the lines of an error are coloured: its message, the caret, the hint.
_ERROR_COLOURS = ((r"\A.*", "1;31"), (r"(?m)^ +\^+$", "1;31"), (r"(?m)^hint:", "1;36"))


def has_colour(stream: TextIO) -> bool:
    """Whether a stream is a terminal whose user has not turned colours off."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _coloured(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if has_colour(sys.stderr) else text


class TerminalOutput(Output):
    """Adds errors and progress, both on standard error."""

    _bar: Progress | None = None
    _started: float | None = None

    def piped_lines(self) -> Iterator[str]:
        """Standard input. A program at the other end gets each answer before it sends more."""
        for line in sys.stdin:
            yield line
            sys.stdout.flush()

    def write(self, text: str) -> None:
        """Text for the results."""
        self.end_progress()
        super().write(text)

    def note(self, text: str) -> None:
        """One remark that is no result."""
        self._remark(_coloured(f"note: {printable(text)}", _DIM))

    def warning(self, text: str) -> None:
        """A fault that does not stop the work."""
        self._remark(_coloured(f"warning: {printable(text)}", _YELLOW))

    def error(self, error: VsopError) -> None:
        """Reports an error, after all results so far."""
        from vsop.shell.diagnostics import error_text

        text = error_text(error)
        for pattern, code in _ERROR_COLOURS:
            text = re.sub(pattern, _coloured(r"\g<0>", code), text)
        self._remark(text)

    def _remark(self, text: str) -> None:
        self.end_progress()
        (self.stream or sys.stdout).flush()
        print(text, file=sys.stderr)

    def progress(self, label: str, done: float, total: float | None) -> None:
        """Shows a bar, which goes away when the job ends."""
        self._started = self._started or time.monotonic()
        if done == total:
            self.end_progress()
        elif time.monotonic() - self._started > _QUIET_SECONDS and sys.stderr.isatty():
            bar = self._bar = self._bar or _new_bar()
            bar.update(bar.task_ids[0], description=printable(label), completed=done, total=total)

    def end_progress(self) -> None:
        """Takes any bar away."""
        if self._bar is not None:
            self._bar.stop()
        self._bar = self._started = None


def _new_bar() -> Progress:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
