"""Writes docs/reference.md from the declarations that `help` shows: `make reference`."""

import io
from pathlib import Path

import vsop.shell.calculator  # noqa: F401 - fills the registry
from vsop.guide.help import show_example
from vsop.guide.topics import Topic, sections
from vsop.workspace.output import Output

PAGE = Path(__file__).with_name("reference.md")
OPENING = """\
# Reference

Everything that can be typed. `help TOPIC` shows the same at the prompt, and runs each example.
`make reference` writes this page from the declarations in `vsop/language/`.

In a usage line, `F` and `G` are expressions, `D` is an expression for item sets, `ITEMS` is
symbols or column names in double quotes, and `N` and `X` are a number, a register or a bracketed
expression. Clauses in square brackets are optional, and may come in any order. Operators are listed
from the tightest to the loosest.
"""


def _code(text: str) -> str:
    return "`" + text.replace("|", r"\|") + "`"


def _prose(text: str) -> str:
    return "".join("\\" * (character in "\\|*<[") + character for character in text)


def _command(topic: Topic, first_with: dict[tuple[str, str], str]) -> list[str]:
    """A part that an earlier command has too is only named. `first_with` remembers which."""
    name = topic.names[0]
    owners = {part: first_with.setdefault(part, name) for part in topic.parts}
    lines = [f"### {name}", "", _prose(topic.summary), ""]
    lines += ["```text", topic.usage, "```", ""]
    if own := [part for part in topic.parts if owners[part] == name]:
        lines += [*(f"- {_code(part)}: {_prose(text)}" for part, text in own), ""]
    if others := dict.fromkeys(owner for owner in owners.values() if owner != name):
        links = [f"[{other}](#{other.replace(' ', '-')})" for other in others]
        lines += [f"Other parts: see {', '.join(links)}.", ""]
    return lines + (["```text", topic.example, "```", ""] if topic.example else [])


def _result(example: str) -> str:
    """What an example prints, if that is one line."""
    output = Output(printed := io.StringIO())
    output.echo = lambda source: None
    show_example(example, output)
    lines = printed.getvalue().splitlines()
    return _code(lines[0].strip()) if len(lines) == 1 else ""


def _row(topic: Topic) -> str:
    meaning = " ".join([topic.summary, *(f"{part}: {text}" for part, text in topic.parts)])
    example = "<br>".join(map(_code, topic.example.splitlines()))
    return f"| {_code(topic.usage)} | {_prose(meaning)} | {example} | {_result(topic.example)} |"


def reference() -> str:
    """The text of the page."""
    lines = [OPENING]
    first_with: dict[tuple[str, str], str] = {}
    for name, topics in sections().items():
        lines += [f"## {name.capitalize()}", ""]
        if name == "commands":
            lines += [line for topic in sorted(topics) for line in _command(topic, first_with)]
        else:
            lines += ["| Usage | Meaning | Example | Shows |", "|---|---|---|---|"]
            lines += [*map(_row, topics), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
