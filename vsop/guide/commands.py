"""Commands that show the way: help and lessons."""

from vsop.guide import ACTIONS
from vsop.language.registry import Command, Kind, operand
from vsop.language.run.arguments import Argument
from vsop.language.run.call import Call


def _lesson(argument: Argument) -> tuple[str, str]:
    """What is asked for: a `file`, an `action`, or a `lesson` by its number or topic."""
    word = argument.single(argument.words())
    if argument.parts[0].type == "STRING":
        return "file", argument.workspace.find(word)
    return ("action", word.lower()) if word.lower() in ACTIONS else ("lesson", word)


@Command(
    "help",
    "Explains a command, a method, an operator or a switch, with an example. So does a lone ?.",
    "help .Restrict",
    operand(
        Kind("TOPIC", lambda argument: " ".join(argument.words())),
        "Such as load table, .Restrict, + or /count. Without one, an overview.",
        required=False,
    ),
)
def help_command(call: Call) -> None:
    """Shows a topic, or the overview."""
    from vsop.guide.help import show_help

    show_help(call.operand or "", call.output)


@Command(
    "learn",
    "Gives a short lesson with exercises, in a workspace of its own. Alone, lists the lessons.",
    "learn",
    operand(
        Kind('N|"FILE"|hint|solution|stop', _lesson, choices=ACTIONS),
        "A lesson's number or your own lesson file; or, during a lesson, hint, solution or stop.",
        required=False,
    ),
    compound=True,
)
def learn(call: Call) -> None:
    """Starts a lesson, or steers the current one."""
    from vsop.guide import tutor

    tutor.learn(call.runner, *(call.operand or ("action", "")))
