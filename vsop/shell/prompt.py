"""The interactive prompt."""

import sys
from collections.abc import Callable

from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.output import create_output

from vsop import __version__
from vsop.errors import VsopError
from vsop.language.run.interpreter import Exit
from vsop.shell import typed
from vsop.shell.calculator import Calculator
from vsop.shell.completion import Completer
from vsop.shell.highlighting import STYLE, Highlighter
from vsop.shell.input_history import InputHistory, history_path
from vsop.shell.interrupts import WholeImports
from vsop.shell.keys import key_bindings
from vsop.shell.pager import PagedOutput
from vsop.shell.status import status_text
from vsop.workspace.output import CONTINUATION, PROMPT

_BANNER = f"vsop {__version__}. Try help, or learn for lessons. Tab completes; Ctrl-D leaves."


def run_prompt(calculator: Calculator) -> None:
    """Reads and runs input until `exit` or Ctrl-D. Errors and Ctrl-C come back to the prompt."""
    output = PagedOutput(table_format=calculator.workspace.output.table_format)
    output.in_lesson = lambda: calculator.tutor is not None
    calculator.workspace.output = output
    if not sys.stdin.isatty():
        _converse(calculator, output, lambda: _piped_input(calculator), paged=False)
        return
    print(_BANNER, file=sys.stderr)
    with create_app_session(output=create_output(sys.stderr if sys.stderr.isatty() else None)):
        session = _session(calculator, InputHistory(history_path(), output.warning))
        _converse(calculator, output, lambda: _typed_input(session), paged=True)


def _session(calculator: Calculator, history: InputHistory) -> PromptSession[str]:
    session: PromptSession[str] = PromptSession(
        PROMPT,
        multiline=True,
        prompt_continuation=CONTINUATION.rjust(len(PROMPT)),
        lexer=Highlighter(calculator),
        style=STYLE,
        include_default_pygments_style=False,
        completer=Completer(calculator),
        complete_while_typing=False,
        reserve_space_for_menu=6,
        history=history,
        enable_history_search=True,
        auto_suggest=AutoSuggestFromHistory(),
        key_bindings=key_bindings(calculator),
        enable_open_in_editor=True,
        tempfile_suffix=".vsop",
        enable_suspend=True,
    )
    buffer = session.default_buffer
    session.bottom_toolbar = lambda: status_text(calculator, buffer.document.text_before_cursor)
    return session


def _typed_input(session: PromptSession[str]) -> str:
    # prompt_toolkit handles keys typed ahead before it turns echo off. A Ctrl-L among them
    # asks where the cursor is, and the terminal's answer would be shown.
    with session.input.raw_mode():
        return session.prompt()


def _piped_input(calculator: Calculator) -> str:
    """The lines of one statement or block, where `-i` finds no terminal."""
    sys.stdout.flush()
    text = ""
    while line := sys.stdin.readline():
        text += line
        if typed.is_complete(text.removesuffix("\n"), calculator.declared):
            break
    if not text:
        raise EOFError
    return text


def _converse(
    calculator: Calculator, output: PagedOutput, ask: Callable[[], str], paged: bool
) -> None:
    while True:
        try:
            text = ask()
            if paged:
                output.start()
            _run(calculator, output, text)
        except KeyboardInterrupt:
            continue
        except EOFError, Exit:
            return


def _run(calculator: Calculator, output: PagedOutput, text: str) -> None:
    try:
        with WholeImports(output.note):
            calculator.execute(text.split("\n"))
    except VsopError as error:
        output.error(error)
    except KeyboardInterrupt:
        output.end_progress()
        sys.stdout.flush()
        print("\ninterrupted", file=sys.stderr)
    except Exit, BrokenPipeError:
        raise
    except OSError as error:
        output.error(VsopError(str(error.strerror or error)))
    except Exception as error:  # a fault of ours must not cost the user a whole session
        hint = "this is a fault in vsop; the statement has changed nothing"
        output.error(VsopError(f"{type(error).__name__}: {error}", hint))
    finally:
        output.end_progress()
        sys.stdout.flush()
