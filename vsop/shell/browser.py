"""The calculator behind the playground's page. What it shows goes there as plain parts."""

import os
import re
from collections.abc import Callable
from typing import Any

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from vsop.algebra.names import printable
from vsop.algebra.value import Universe
from vsop.drawing.plot import Drawing
from vsop.errors import VsopError
from vsop.explanation.page import Explanation
from vsop.guide.lesson import lesson_titles
from vsop.guide.tutor import Tutor
from vsop.language.run.call import Reviewer
from vsop.language.run.interpreter import Exit
from vsop.language.syntax.tree import Statement
from vsop.limits import MAX_BROWSER_MEMORY, MAX_BROWSER_TEXT
from vsop.shell import typed
from vsop.shell.calculator import Calculator
from vsop.shell.completion import Completer
from vsop.shell.diagnostics import error_text
from vsop.shell.highlighting import highlighted
from vsop.workspace.output import Output

SCRIPT = "script.vsop"  # the editor's text
_LONGEST_PART = 4096

type Part = dict[str, Any]


class PageOutput(Output):
    """Sends parts, each with a `kind` and a `text`. Too much text ends the input that makes it."""

    def __init__(self, send: Callable[[Part], object]) -> None:
        super().__init__()
        self._send = send
        self._pending = ""
        self.room = MAX_BROWSER_TEXT

    def part(self, kind: str, text: str, **more: object) -> None:
        """Sends one part, after any text that was held back."""
        self.flush()
        self._send({"kind": kind, "text": text, **more})

    def flush(self) -> None:
        """Sends the text that was held back."""
        text, self._pending = self._pending, ""
        if text:
            self._send({"kind": "text", "text": text})

    def _spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise VsopError("that is more output than the page shows", "F.Count counts the terms")

    def write(self, text: str) -> None:
        """Text for the results."""
        self._pending += text[: max(self.room, 0)]
        if text.endswith("\n") or len(self._pending) > _LONGEST_PART:
            self.flush()
        self._spend(len(text))

    def heading(self, text: str) -> None:
        """One line that stands out."""
        self.part("heading", text)

    def prose(self, text: str) -> None:
        """Sentences, which the page wraps by itself. A line that is indented keeps its break."""
        self.part("prose", re.sub(r"(?m)^(\S.*)\n(?=\S)", r"\1 ", text).strip("\n"))

    def echo(self, source: str) -> None:
        """Input, with the class and the text of each piece of each line."""
        lines = [
            [(piece[0].removeprefix("class:"), piece[1]) for piece in line if piece[1]]
            for line in highlighted(source)
        ]
        self.part("input", source, lines=lines)

    def note(self, text: str) -> None:
        """One remark that is no result."""
        self._spend(len(text))
        self.part("note", f"note: {printable(text)}")

    def show(self, result: Any, universe: Universe) -> None:
        """A result. A drawing is a picture, and an explanation a page, unless it is too large."""
        if isinstance(result, Drawing) and result.drawable:
            self._spend(MAX_BROWSER_TEXT // 100)
            self.part("picture", result.caption, svg=result.svg(), description=str(result))
        elif isinstance(result, Explanation) and result.drawable:
            self._spend(MAX_BROWSER_TEXT // 20)
            self.part("steps", str(result), title=result.title, html=result.html())
        else:
            super().show(result, universe)


class _Replayable(Calculator):
    """Counts the statements that it begins, so that a replay can stop where Stop did."""

    begun = 0
    stop_at: int | None = None
    last_tutor: Reviewer | None = None  # also of a lesson that has just ended

    def _execute(self, statement: Statement) -> None:
        self.begun += 1
        if self.stop_at is not None and self.begun >= self.stop_at:
            raise KeyboardInterrupt
        super()._execute(statement)
        self.last_tutor = self.tutor or self.last_tutor


class Playground:
    """Answers the page's requests. Files are those of the working folder."""

    def __init__(self, send: Callable[[Part], object]) -> None:
        self._output = PageOutput(send)
        self._calculator = _Replayable(Universe(MAX_BROWSER_MEMORY), self._output)

    def lessons(self) -> list[tuple[int, str]]:
        """The numbers and titles of the lessons."""
        return list(lesson_titles().items())

    def is_complete(self, text: str) -> bool:
        """Whether Enter runs the text."""
        return typed.is_complete(text, self._calculator.declared)

    def completions(self, before: str, after: str) -> list[tuple[str, str, str]]:
        """For each offer: the text before the cursor once it is taken, its word, and a summary."""
        document = Document(before + after, len(before))
        return [
            (before[: len(before) + c.start_position] + c.text, c.text, c.display_meta_text)
            for c in Completer(self._calculator).get_completions(document, CompleteEvent())
        ]

    def run(
        self, text: str, source: str = "", script: str | None = None, stop_at: int | None = None
    ) -> dict[str, Any]:
        """Runs some input, and says how things stand.

        Args:
            text: The statements.
            source: What errors call them. Without a name they were typed, and are echoed.
            script: The editor's text, if the statements read it as `script.vsop`.
            stop_at: In a replay, what `stopped` was the first time.

        Returns:
            `stopped`, the number of the statement that Stop has ended;
            `lesson`, where the student is; `finished`, a lesson that this input has ended.
        """
        output = self._output
        self._calculator.last_tutor = self._calculator.tutor
        output.room = MAX_BROWSER_TEXT
        if script is not None:
            with open(SCRIPT, "w", encoding="utf-8", errors="replace") as file:
                file.write(script)
        if source:
            output.heading(f"Running {source}")
        else:
            output.echo(text := typed.without_prompts(text))
        files = _files()
        self._calculator.begun, self._calculator.stop_at = 0, stop_at
        stopped = self._calculator.begun if self._was_stopped(text, source) else None
        output.flush()
        for name, _ in sorted(_files() - files):
            output.part("file", name)
        now, tutor = self._calculator.tutor, self._calculator.last_tutor
        state: dict[str, Any] = {
            "stopped": stopped,
            "lesson": now and now.status(),
            "finished": None,
        }
        if isinstance(tutor, Tutor) and tutor.finished and tutor.number:
            state["finished"] = tutor.number, tutor.outcomes.count("Solved"), len(tutor.outcomes)
        return state

    def _was_stopped(self, text: str, source: str) -> bool:
        """Runs some statements, and shows any error."""
        try:
            self._calculator.execute(text.split("\n"), source)
        except (Exception, KeyboardInterrupt) as error:  # no fault may cost a whole session
            _unlink_tracebacks(error)
            if not isinstance(error, Exit):
                self._output.part("error", _complaint(error))
            return isinstance(error, KeyboardInterrupt)
        return False


def _complaint(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "stopped"
    if not isinstance(error, VsopError):
        error = VsopError(f"{type(error).__name__}: {error}", "this is a fault in vsop")
    return error_text(error)


def _unlink_tracebacks(error: BaseException | None) -> None:
    """Freed as one chain, that of a deep recursion would overflow the browser's stack."""
    while error is not None:
        chain = []
        link, error.__traceback__ = error.__traceback__, None
        while link is not None:
            chain.append(link)
            link = link.tb_next
        while chain:
            chain.pop().tb_next = None
        error = error.__context__


def _files() -> set[tuple[str, int]]:
    """A file that is written anew is another file, since it takes the old one's place."""
    return {(entry.name, entry.inode()) for entry in os.scandir() if entry.is_file()}
