"""Commands that keep a workspace in a file."""

import os

from vsop.language.arguments import FILE, NEW_FILE, Call
from vsop.language.registry import Command, operand

_EXAMPLE = 'F = 2 a b + c\nsave "work.vsopz"\nF = 0\nrestore "work.vsopz"\nF'


@Command(
    "save",
    "Writes the symbols, registers, loaded rows, purchase history and model to one file.",
    _EXAMPLE,
    operand(NEW_FILE, "The file, usually named .vsopz."),
)
def save(call: Call) -> None:
    """Saves the workspace."""
    from vsop.workspace.storage import save_workspace

    save_workspace(call.workspace, os.path.expanduser(call.operand))


@Command(
    "restore",
    "Adds what save wrote to the workspace. The file's registers replace those of the same name.",
    _EXAMPLE,
    operand(FILE, "The file."),
)
def restore(call: Call) -> None:
    """Restores a workspace."""
    from vsop.workspace.storage import restore_workspace

    restore_workspace(call.workspace, call.operand)
