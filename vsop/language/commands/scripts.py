"""Commands that steer a script."""

from vsop.language.registry import Command, Kind, operand
from vsop.language.run.arguments import WORD
from vsop.language.run.call import Call
from vsop.language.run.interpreter import Exit

_SCRIPT = Kind('"FILE"', lambda argument: argument.workspace.find(WORD.read(argument)))


@Command(
    "source",
    "Runs the statements of a file. The quotes may be left out.",
    "source examples/queens.vsop",
    operand(_SCRIPT, "The script."),
    compound=True,
)
def source(call: Call) -> None:
    """Runs another script in this workspace."""
    call.runner.execute_file(call.operand)


@Command("exit", "Ends the run, also from a sourced file.", 'print "goodbye"\nexit')
@Command("quit", "The same as exit.", 'print "goodbye"\nquit')
def leave(call: Call) -> None:
    """Ends the run."""
    raise Exit
