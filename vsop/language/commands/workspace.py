"""Commands that show what a workspace holds, and keep it in a file."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from vsop.language.registry import NEW_FILE, Command, operand
from vsop.language.run.arguments import FILE
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.results.table import Table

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


@Command("vars", "Lists the registers.", "F = (a + b)(c + 1)\nG = F / c\nvars", has_table=True)
def list_registers(call: Call) -> Table:
    """Each register, with its size."""
    from vsop.workspace.overview import register_table

    return register_table(call.workspace)


@Command(
    "stats",
    "Counts the symbols, the registers, the live nodes and their memory, and names the model.",
    "F = (a + b)(c + 1)\nstats",
    has_table=True,
)
def stats(call: Call) -> Table:
    """The totals of the workspace."""
    from vsop.workspace.overview import statistics

    return statistics(call.workspace)
