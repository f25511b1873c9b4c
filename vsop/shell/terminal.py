"""Output for the command line: errors, and progress bars where there is a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vsop.algebra.names import printable
from vsop.errors import VsopError
from vsop.workspace.output import Output

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.3  # a job that ends sooner shows no bar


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
        self.end_progress()
        super().note(text)

    def error(self, error: VsopError) -> None:
        """Reports an error, after all results so far."""
        from vsop.shell.diagnostics import error_text

        self.end_progress()
        sys.stdout.flush()
        print(error_text(error), file=sys.stderr)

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
