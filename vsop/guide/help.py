"""Shows the topics. An example is run as it is shown, so that its output cannot go stale."""

import io
import tempfile
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import chdir, suppress

from vsop.algebra.names import printable
from vsop.errors import VsopError, suggestion
from vsop.guide.topics import Topic, sections
from vsop.language.run.interpreter import Exit, Interpreter
from vsop.language.syntax.lexer import complete_inputs
from vsop.workspace.output import Output, QuietOutput

WIDTH = 79

_OVERVIEW = """\
vsop computes with weighted families of sets: 2 a b + c has {a, b} twice and
{c} once. Type an expression to see it, or store it with F = ...
"""
_KEYS = [
    ("Enter", "Runs the input, unless a bracket or a block is open."),
    ("Alt-Enter", "Starts a new line."),
    ("Tab", "Completes commands, clauses, methods, registers, items, columns, users and paths."),
    ("Right", "Takes the grey suggestion from the history."),
    ("Up, Down", "Earlier inputs that start with what is typed."),
    ("Ctrl-R", "Searches the history."),
    ("Ctrl-X Ctrl-E", "Opens the input in your editor."),
    ("Ctrl-C", "Discards the input, or stops the running statement and undoes it."),
    ("Ctrl-D", "Leaves."),
]


def show_example(example: str, output: Output) -> None:
    """Runs an example in an empty calculator, and in an empty folder for any files it writes."""
    printed = io.StringIO()
    calculator = Interpreter(output=QuietOutput(printed))
    with tempfile.TemporaryDirectory() as folder, chdir(folder), suppress(Exit):
        for _, lines in complete_inputs(example.splitlines()):
            output.echo("\n".join(lines))
            calculator.execute(lines)
            output.write(printed.getvalue())
            printed.seek(0)
            printed.truncate()


def topic_summaries(given: Sequence[str] = ()) -> dict[str, str]:
    """The words that may follow `help` and those given, each with a summary."""
    topics = {topic.names[0]: topic.summary for each in sections().values() for topic in each}
    topics |= dict.fromkeys([*sections(), "keys"], "A list.")
    start = "".join(word + " " for word in given)
    return {name[len(start) :]: text for name, text in topics.items() if name.startswith(start)}


def show_help(asked: str, output: Output) -> None:
    """Shows the overview, a section, or the topics of a name."""
    asked = " ".join(asked.split())
    by_section = sections()
    topics = [topic for section in by_section.values() for topic in section]
    if not asked:
        _show_overview(by_section, output)
    elif asked.lower() == "keys":
        output.write(columns(_KEYS))
    elif section := by_section.get(asked.lower()):
        own_name = asked.lower() == "commands"
        output.write(columns([(t.names[0] if own_name else t.usage, t.summary) for t in section]))
    elif found := _named(asked, topics):
        for place, topic in enumerate(found):
            output.write("\n" * bool(place))
            _show_topic(topic, output)
    elif mentions := _mentions(asked.lower(), topics):
        output.write(columns(mentions))
    else:
        hint = suggestion(asked, topic_summaries()) or "help alone lists the topics"
        raise VsopError(f"there is no help on {printable(asked)}", hint)


def _named(asked: str, topics: list[Topic]) -> list[Topic]:
    """The topics of exactly this name; else of any spelling, such as `count` or `F.Count`."""
    name = asked.removeprefix("print ").removeprefix("F").partition("(")[0] if asked != "F" else ""
    for spelling in (asked, name):
        if exact := [topic for topic in topics if spelling in topic.names]:
            return exact
    loose = asked.partition("(")[0].lower().lstrip("./")
    return [t for t in topics if loose and loose in (n.lower().lstrip("./") for n in t.names)]


def _mentions(asked: str, topics: list[Topic]) -> list[tuple[str, str]]:
    """The forms of a command such as `load`; else the clauses so named; else any mention."""
    forms = [(t.names[0], t.summary) for t in topics if t.names[0].split()[0] == asked]
    clauses = [
        (f"{topic.names[0]} ... {part}", summary)
        for topic in topics
        for part, summary in topic.parts
        if asked in (part.split()[0], f"{topic.names[0]} {part.split()[0]}")
    ]
    others = [(t.names[0], t.summary) for t in topics if asked in t.summary.lower()]
    return forms or clauses or (others if len(asked) > 2 else [])


def _show_overview(by_section: dict[str, list[Topic]], output: Output) -> None:
    output.write(_OVERVIEW + "\n")
    rows = []
    for section, topics in by_section.items():
        names = list(dict.fromkeys(topic.names[0].split()[0] for topic in topics))
        if section in ("methods", "switches") and len(names) > 6:
            names = [*names[:6], f"and {len(names) - 6} more"]
        rows.append((section, " ".join(names)))
    output.write(columns(rows))
    output.write(
        "\nhelp TOPIC explains any of these, as in help recommend, help % or help methods.\n"
        "help keys lists the keys of the prompt. New to this? Start with learn 1.\n"
    )


def _show_topic(topic: Topic, output: Output) -> None:
    # A line of the usage ends between clauses, and not inside one.
    glued = topic.usage.replace(" ", "\0").replace("\0[", " [")
    for line in textwrap.wrap(glued, WIDTH, subsequent_indent="    ", break_long_words=False):
        output.heading(line.replace("\0", " "))
    output.write("\n" + textwrap.fill(topic.summary, WIDTH) + "\n")
    if topic.parts:
        output.write("\n" + columns(topic.parts))
    if topic.example:
        output.write("\n")
        show_example(topic.example, output)


def columns(rows: Sequence[tuple[str, str]]) -> str:
    """Terms and their meanings, side by side. A long term gets a line of its own."""
    width = max((len(term) for term, _ in rows if len(term) <= 24), default=8) + 4
    return "".join(line + "\n" for term, text in rows for line in _entry(term, text, width))


def _entry(term: str, text: str, width: int) -> Iterable[str]:
    lines = textwrap.wrap(text, WIDTH - width, break_on_hyphens=False) or [""]
    if len(term) + 4 > width:
        lines.insert(0, "")
    yield f"  {term:{width - 2}}{lines[0]}".rstrip()
    yield from (" " * width + line for line in lines[1:])
