"""Runs every transcript of the README and of docs/.

A transcript is fenced as ```vsop. Input lines start with `vsop> `, or with `...> ` where they
continue one. The lines after an input are its output, and then any error as the prompt shows it.

- All transcripts of a page share one calculator, in a scratch folder with a copy of examples/.
- Notes are compared only where an input shows at least one `note:` line.
- A line of only `...` stands for any lines. Spaces at the ends of lines do not count.

To write the present outputs into some pages: `python -m tests.test_docs docs/PAGE.md ...`.
"""

import io
import re
import runpy
import shutil
import sys
import tempfile
from contextlib import chdir, suppress
from pathlib import Path

import pytest

from vsop.errors import VsopError
from vsop.language.run.interpreter import Exit
from vsop.shell.calculator import Calculator
from vsop.shell.diagnostics import error_text
from vsop.workspace.output import Output

ROOT = Path(__file__).absolute().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^(```vsop\n)(.*?)(^```$)", re.MULTILINE | re.DOTALL)
EXCHANGE = re.compile(r"^(vsop>.*\n(?:\.\.\.>.*\n)*)((?:(?!vsop>).*\n)*)", re.MULTILINE)


class Recorder(Output):
    with_notes = False

    def note(self, text):
        if self.with_notes:
            self.write(f"note: {text}\n")


def trimmed(text):
    return "".join(line.rstrip() + "\n" for line in text.rstrip().splitlines())


def agrees(shown, actual):
    lines = trimmed(shown).splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)
    return re.fullmatch(pattern, actual) is not None


def rewritten(text):
    """A page with each output that is out of date replaced."""
    output = Recorder()
    calculator = Calculator(output=output)

    def exchange(match):
        typed, shown = match.groups()
        output.stream = io.StringIO()
        output.with_notes = re.search("^note:", shown, re.MULTILINE) is not None
        try:
            with suppress(Exit):
                calculator.execute(re.sub(r"^(vsop|\.\.\.)> ?", "", x) for x in typed.splitlines())
        except VsopError as error:
            output.write(error_text(error) + "\n")
        actual = trimmed(output.stream.getvalue())
        return typed + (shown if agrees(shown, actual) else actual)

    def block(match):
        assert match[2].startswith("vsop>"), f"a transcript starts with vsop>, not: {match[2]}"
        return match[1] + EXCHANGE.sub(exchange, match[2]) + match[3]

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(ROOT / "examples", "examples")
        return FENCE.sub(block, text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_transcripts_show_what_happens(page):
    text = page.read_text(encoding="utf-8")
    assert rewritten(text) == text


def test_a_wrong_output_is_noticed():
    page = "```vsop\nvsop> (a +\n...> a)\n{}vsop> 1 / 0\n{}```\n"
    error = "error: division by zero\n  1 / 0\n      ^\n"
    assert rewritten(page.format(" 3 a\n", "")) == page.format(" 2 a\n", error)
    for shown in ("...\n", " 2 a\nnote: new symbol: a\n"):
        assert rewritten(page.format(shown, error)) == page.format(shown, error)


def test_the_reference_is_current():
    made = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
    assert made["PAGE"].read_text(encoding="utf-8") == made["reference"](), "run: make reference"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        path.write_text(rewritten(path.read_text(encoding="utf-8")), encoding="utf-8")
