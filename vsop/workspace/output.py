"""Where results, notes and progress go. Front ends subclass it."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TextIO

from vsop.algebra.plain_format import preview
from vsop.algebra.value import Value

if TYPE_CHECKING:
    from vsop.algebra.value import Universe

PROMPT, CONTINUATION = "vsop> ", "...> "


class Output:
    """Writes results to a stream, by default standard output, and notes to standard error."""

    def __init__(self, stream: TextIO | None = None, table_format: str = "table") -> None:
        self.stream = stream
        self.table_format = table_format

    def write(self, text: str) -> None:
        """Text for the results, with its own line ends."""
        (self.stream or sys.stdout).write(text)

    def write_all(self, pieces: Iterable[str]) -> None:
        """Text that is made piece by piece, and may be very long."""
        for piece in pieces:
            self.write(piece)

    def prose(self, text: str) -> None:
        """Sentences, broken into lines for a terminal."""
        self.write(text)

    def heading(self, text: str) -> None:
        """One line that stands out."""
        self.write(text + "\n")

    def echo(self, source: str) -> None:
        """Input, as it would look at the prompt."""
        self.write(PROMPT + source.replace("\n", "\n" + CONTINUATION) + "\n")

    def show(self, result: Any, universe: Universe) -> None:
        """A result: a value, a table, or anything else as its text."""
        from vsop.results.table import Table

        if isinstance(result, Table):
            from vsop.results.table_formats import table_text

            self.write(table_text(result, self.table_format, universe.spell))
        else:
            text = preview(result) if isinstance(result, Value) else str(result)
            self.write(text.removesuffix("\n") + "\n")

    def note(self, text: str) -> None:
        """One remark that is no result."""
        from vsop.algebra.names import printable

        (self.stream or sys.stdout).flush()
        print(f"note: {printable(text)}", file=sys.stderr)

    def progress(self, label: str, done: float, total: float | None) -> None:
        """How far a long job has come. `done == total` ends it."""


class QuietOutput(Output):
    """Drops the notes."""

    def note(self, text: str) -> None:
        """Shows nothing."""
