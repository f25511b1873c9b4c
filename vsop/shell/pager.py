"""Output at the prompt: it waits after each screenful, and so stays in the terminal's history."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable

from prompt_toolkit import Application, print_formatted_text
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.input.typeahead import store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.utils import get_cwidth, is_dumb_terminal

from vsop.shell.highlighting import STYLE, highlighted
from vsop.shell.terminal import TerminalOutput, has_colour
from vsop.workspace.output import CONTINUATION, PROMPT

_QUESTION = " more: Space a page, Enter a line, a all, q no more "
_LESSON_QUESTION = " more: Space a page, Enter a line, Esc no more; or type on "
_UNASKED_ROWS = 100  # enough for the rest of a lesson's step
_ALL = float("inf")
_LINE = re.compile(r".*\n|.+")


class PagedOutput(TerminalOutput):
    """Pages the results of one input at a time."""

    in_lesson: Callable[[], bool] = bool
    _skipping = False
    _typing = False  # the reader has begun the next input, and is asked nothing more
    _rows_left = _ALL
    _column = 0

    def start(self) -> None:
        """Begins the output of a new input."""
        paged = sys.stdout.isatty() and not is_dumb_terminal()
        paged &= os.environ.get("PAGER") not in ("", "cat")
        self._rows_left = _page() if paged else _ALL
        self._skipping = self._typing = False
        self._column = 0

    def write_all(self, pieces: Iterable[str]) -> None:
        """Text in pieces, of which no more are made once the reader has had enough."""
        for piece in pieces:
            self.write(piece)
            if self._skipping:
                break

    def write(self, text: str) -> None:
        """Text for the results."""
        if self.stream is not None or self._rows_left == _ALL:
            super().write(text)
            return
        for line in _LINE.finditer(text):
            if not self._make_room(line[0]):
                break
            super().write(line[0])

    def heading(self, text: str) -> None:
        """One line in bold. In a lesson it begins what must not be skipped with a long result."""
        if self._skipping and self.in_lesson():
            self._skipping = False
            self._rows_left = _UNASKED_ROWS if self._typing else _page()
        self._write_styled([("bold", text)])

    def echo(self, source: str) -> None:
        """Input, in the colours that the prompt gives it."""
        for row, pieces in enumerate(highlighted(source)):
            prompt = ("class:prompt-continuation", CONTINUATION if row else PROMPT)
            self._write_styled([prompt, *((piece[0], piece[1]) for piece in pieces)])

    def _write_styled(self, pieces: list[tuple[str, str]]) -> None:
        line = "".join(text for _, text in pieces) + "\n"
        if self.stream is not None or not has_colour(sys.stdout):
            self.write(line)
        elif self._make_room(line):
            self.end_progress()
            print_formatted_text(FormattedText(pieces), style=STYLE, file=sys.stdout)

    def _make_room(self, line: str) -> bool:
        """Waits if the screen is full, and says whether the reader wants this line."""
        if self._rows_left <= 0 and not self._column and not self._skipping:
            self.end_progress()
            sys.stdout.flush()
            rows = 0 if self._typing else _ask(self.in_lesson())
            self._typing |= rows is None
            self._rows_left = _UNASKED_ROWS if rows is None else rows
            self._skipping = not self._rows_left
        if self._skipping:
            return False
        self._column += len(line) if line.isascii() else get_cwidth(line)
        if line.endswith("\n"):
            self._rows_left -= 1 + max(self._column - 2, 0) // shutil.get_terminal_size().columns
            self._column = 0
        return True


def _page() -> int:
    return max(shutil.get_terminal_size().lines - 1, 1)


def _ask(in_lesson: bool) -> float | None:
    """How many more rows to show; None if the reader has begun the next input instead.

    That key is kept for the prompt. In a lesson no letter answers here, as any may begin a term.
    """
    answers: dict[str, float] = {" ": _page(), "pagedown": _page(), "enter": 1, "c-j": 1, "down": 1}
    answers |= {"escape": 0, "c-d": 0} | ({} if in_lesson else {"a": _ALL, "q": 0})
    keys = KeyBindings()
    for key, rows in answers.items():

        @keys.add(key)
        def answer(event: KeyPressEvent, rows: float = rows) -> None:
            event.app.exit(result=rows)

    @keys.add(Keys.Any)
    @keys.add(Keys.BracketedPaste)
    def type_on(event: KeyPressEvent) -> None:
        if event.data.isprintable() or event.key_sequence[0].key == Keys.BracketedPaste:
            store_typeahead(event.app.input, event.key_sequence)
            event.app.exit(result=None)

    @keys.add("c-c")
    @keys.add("<sigint>")
    def interrupt(event: KeyPressEvent) -> None:
        event.app.exit(exception=KeyboardInterrupt)

    text = _LESSON_QUESTION if in_lesson else _QUESTION
    question = Window(FormattedTextControl([("reverse", text)], show_cursor=False), height=1)
    pause: Application[float | None] = Application(
        Layout(question), key_bindings=keys, erase_when_done=True
    )
    return pause.run()
