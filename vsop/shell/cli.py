"""The `vsop` command."""

from __future__ import annotations

import argparse
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from vsop import __version__
from vsop.errors import VsopError
from vsop.limits import ANSWER_MEMORY, ANSWER_SECONDS

if TYPE_CHECKING:
    from vsop.shell.calculator import Calculator

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141


def _memory_size(text: str) -> int:
    match = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([KMGT])I?)?B?", text.upper())
    size = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")) if match else 0
    if size < 1 << 20:
        raise argparse.ArgumentTypeError(f"{text} is no size from 1M up, such as 500M or 2G")
    return size


def _setting(option: str) -> tuple[str, str]:
    from vsop.language.run.scope import SETTING_NAME

    if not (match := re.fullmatch(f"({SETTING_NAME})=(.*)", option, re.DOTALL)):
        raise argparse.ArgumentTypeError(f"{option} is no name and text, such as Day=2024-01-31")
    return match[1], match[2]


def _options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "vsop",
        description="Computes with weighted families of sets. Without a script, opens the prompt.",
        epilog="-MAXNODES, as in -1000000, limits the number of nodes.",
        # With a width, argparse need not import shutil at each start.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=88),
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a script to run; - is standard input")
    add("answers", nargs="*", metavar="ANSWER", help="with --check: scripts, or folders of them")
    add("-e", action="append", default=[], metavar="TEXT", help="statements to run, after FILE")
    add("-i", action="store_true", help="open the prompt afterwards")
    add("--format", choices=("table", "csv", "json"), default="table", help="how tables are shown")
    add("--max-memory", type=_memory_size, metavar="SIZE", help="such as 2G (3/4 of the machine's)")
    add(
        "--set",
        action="append",
        default=[],
        type=_setting,
        metavar="NAME=TEXT",
        help="what ${NAME} stands for in the script's texts",
    )
    add("--check", action="store_true", help="mark each ANSWER against the lesson FILE")
    add("--max-time", type=float, metavar="SECONDS", help=f"for each ANSWER ({ANSWER_SECONDS})")
    add("--max-nodes", type=int, help=argparse.SUPPRESS)
    add("--version", action="store_true", help="show the version, and whether it is compiled")
    spelt: list[str] = []
    for argument in arguments:
        if spelt and spelt[-1] == "-e":
            spelt[-1] = f"-e={argument}"  # a script may start with a minus sign
        else:
            spelt.append(re.sub(r"^-(\d+)$", r"--max-nodes=\1", argument))
    options = parser.parse_intermixed_args(spelt)
    if options.check and (not options.answers or options.e or options.i or options.set):
        parser.error("--check takes a lesson and answers, as in: --check homework.vsop answers")
    if not options.check and (options.answers or options.max_time is not None):
        parser.error(f"{(options.answers or ['--max-time'])[0]} has a meaning only with --check")
    return options


def _check(options: argparse.Namespace, calculator: Calculator) -> None:
    from vsop.guide.homework import check_homework

    output = calculator.workspace.output
    marks = check_homework(
        options.file,
        options.answers,
        ANSWER_SECONDS if options.max_time is None else options.max_time,
        options.max_memory or ANSWER_MEMORY,
        progress=lambda done, total: output.progress("marking", done, total),
    )
    output.show(marks, calculator.universe)
    for note in marks.notes:
        output.note(note)


def _run(options: argparse.Namespace) -> int:
    gc.disable()  # importing makes many objects and no garbage
    from vsop.algebra.value import Universe
    from vsop.kernel.store.store import COMPILED
    from vsop.language.run.interpreter import Exit
    from vsop.shell.calculator import Calculator
    from vsop.shell.terminal import TerminalOutput

    gc.freeze()
    gc.enable()
    if options.version:
        print(f"vsop {__version__} ({'compiled' if COMPILED else 'uncompiled'} kernel)")
        return 0
    output = TerminalOutput(table_format=options.format)
    calculator = Calculator(Universe(options.max_memory, options.max_nodes), output)
    for name, text in options.set:
        calculator.set(name, text)
    scripted = options.file is not None or bool(options.e)
    piped = options.file == "-" or not (scripted or sys.stdin.isatty())
    try:
        if options.check:
            _check(options, calculator)
        elif piped:
            calculator.execute(output.piped_lines(), "<stdin>")
        elif options.file is not None:
            calculator.execute_file(options.file)
        for text in options.e:
            calculator.execute(text)
    except Exit:
        return 0
    except VsopError as error:
        output.error(error)
        if not options.i:
            return FAILED
    finally:
        output.end_progress()
    if options.i or not (scripted or piped):
        from vsop.shell.prompt import run_prompt

        run_prompt(calculator)
    return 0


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed, as by `<&-`
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding=encoding, errors="surrogateescape")
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.isatty():
        sys.stdout.reconfigure(errors="backslashreplace")


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command line, and returns the exit status."""
    options = _options(sys.argv[1:] if arguments is None else arguments)
    _prepare_streams()
    try:
        status = _run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    except OSError as error:
        # Python would try to flush the same output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"error: {error.strerror or error}", file=sys.stderr)
        return FAILED
    except ModuleNotFoundError as error:
        from vsop.shell.diagnostics import error_text
        from vsop.workspace.libraries import missing_library

        print(error_text(missing_library(error)), file=sys.stderr)
        return FAILED
    except MemoryError:
        print("error: the system has no more memory to give", file=sys.stderr)
        return FAILED
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        print(f"error: {error!r}", file=sys.stderr)
        print("hint: this is a fault in vsop; PYTHONDEVMODE=1 shows where", file=sys.stderr)
        return FAILED
    return status
