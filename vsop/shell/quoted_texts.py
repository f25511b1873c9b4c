"""What may go in double quotes at the cursor: paths, columns, their values, and user ids."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from vsop.errors import VsopError
from vsop.language.syntax.lexer import Lexer
from vsop.workspace.workspace import Workspace

if TYPE_CHECKING:
    from vsop.data.sheet import Sheet

_LARGEST_READ = 16 << 20  # bytes; completion does not wait for a larger file


def candidates(workspace: Workspace, lexer: Lexer, start: str) -> Sequence[str]:
    """The texts that suit the argument which the lexer expects."""
    placeholder = lexer.expects.placeholder if lexer.expects else ""
    if _takes_file(lexer):
        return _paths(start)
    if "USER" in placeholder:
        return workspace.history.users if workspace.history else []
    if placeholder == "ITEMS":
        return workspace.columns()
    if "COLUMN" in placeholder or "VALUE" in placeholder:
        try:
            return _from_file(workspace, lexer, placeholder)
        except VsopError, OSError:
            return []  # running the command will say what is wrong
    return []


def is_folder(text: str, lexer: Lexer) -> bool:
    """Whether a candidate is a path that goes on."""
    return _takes_file(lexer) and text.endswith("/")


def _takes_file(lexer: Lexer) -> bool:
    if lexer.expects is not None and lexer.expects.literal:
        return "FILE" in lexer.expects.placeholder
    kinds = [token.kind for token in lexer.tokens]
    return "FUNCTION" in kinds[-3:] or kinds[-1:] in (["AUTOEXPORT"], ["SWITCH"])


def _paths(start: str) -> list[str]:
    name = os.path.basename(start)
    folder = start[: len(start) - len(name)]
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            shown = [e for e in entries if name.startswith(".") or not e.name.startswith(".")]
            return [folder + entry.name + "/" * entry.is_dir() for entry in shown]
    except OSError, ValueError:
        return []


def _from_file(workspace: Workspace, lexer: Lexer, placeholder: str) -> Sequence[str]:
    """The columns of the file that the command names, or the values of the last column named."""
    command = lexer.command
    assert command is not None
    arguments: dict[str, list[str]] = {}
    word = ""
    for token in lexer.tokens:
        if token.kind == "COMMAND":
            arguments, word = {"": []}, ""
        elif token.kind == "CLAUSE":
            arguments[word := token.text] = []
        elif token.kind == "STRING" and arguments:
            arguments[word].append(token.text[1:-1])
    if not arguments[""]:
        return []
    path = workspace.find(arguments[""][0])
    status = os.stat(path)
    if not os.path.isfile(path) or status.st_size > _LARGEST_READ:
        return []
    reading = [
        next(iter(arguments.get(key, [])), None) for key in ("separator", "encoding", "sheet")
    ]
    sheet = _sheet(os.path.abspath(path), status.st_mtime_ns, *reading)
    if "COLUMN" in placeholder and not ("VALUE" in placeholder and arguments[word]):
        return sheet.names
    column = arguments[word] if "COLUMN" in placeholder else arguments.get("class")
    return sheet.column(column[0]).values if column else []


@lru_cache(maxsize=1)
def _sheet(
    path: str, modified: int, separator: str | None, encoding: str | None, sheet: str | None
) -> Sheet:
    from vsop.data.options import Options
    from vsop.data.reading import open_sheet
    from vsop.data.report import Report

    return open_sheet(path, "records", Report(Options(separator, encoding, sheet, skip_bad=True)))
