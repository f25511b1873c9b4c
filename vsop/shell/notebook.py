"""`%load_ext vsop`: the `%%vsop` cells of a notebook share one calculator."""

import sys
from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any

from vsop.algebra.names import quote
from vsop.algebra.plain_format import preview
from vsop.algebra.value import Universe, Value
from vsop.drawing.plot import plot
from vsop.errors import VsopError
from vsop.language.run.interpreter import Exit
from vsop.results.table import Table
from vsop.results.table_formats import table_text
from vsop.shell.calculator import Calculator
from vsop.shell.diagnostics import error_text
from vsop.shell.interrupts import WholeImports
from vsop.workspace.output import Output

MOST_DRAWN_NODES = 30  # unless `plot` asks for the picture
MOST_SHOWN_ROWS = 60

type Bundle = dict[str, str]


def value_picture(value: Value) -> str | None:
    """A small value's text above its diagram, as HTML. A number needs no picture."""
    if value.is_constant() or value.node_count() > MOST_DRAWN_NODES:
        return None
    drawing = plot(value)
    if not drawing.drawable:
        return None
    return _without_formulas(f"<pre>{escape(preview(value))}</pre>\n{drawing.svg()}")


def _without_formulas(html: str) -> str:
    """Names such as `$5` are text."""
    return f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'


def table_frame(table: Table, spell: Callable[[str], str] = quote) -> str | None:
    """A table as a data frame's HTML, with each item set as a term."""

    def shown(cell: Any) -> Any:
        if isinstance(cell, tuple):
            return " ".join(map(spell, cell))
        return "" if cell is None else cell

    try:
        frame = Table(table.columns, (tuple(map(shown, row)) for row in table.rows)).to_pandas()
    except ImportError:
        return None  # the text is shown instead
    title = f"<p>{escape(table.title)}</p>\n" if table.title else ""
    cut = len(frame) > MOST_SHOWN_ROWS
    rows = frame.to_html(index=False, max_rows=MOST_SHOWN_ROWS, show_dimensions=cut)
    return _without_formulas(title + rows)


class NotebookOutput(Output):
    """Shows values with their diagrams, and tables as data frames."""

    def __init__(self, publish: Callable[[Bundle], object]) -> None:
        super().__init__()
        self._publish = publish

    def show(self, result: Any, universe: Universe) -> None:
        """A result, in its richest form and as text."""
        if self.stream is None and (bundle := _bundle(result, universe)):
            sys.stdout.flush()
            self._publish(bundle)
        else:
            super().show(result, universe)


def _bundle(result: Any, universe: Universe) -> Bundle:
    if isinstance(result, Value):
        html = value_picture(result)
        return {"text/html": html, "text/plain": preview(result)} if html else {}
    if isinstance(result, Table):
        html = table_frame(result.display or result, universe.spell)
        text = table_text(result, "table", universe.spell)
        return {"text/html": html, "text/plain": text.rstrip("\n")} if html and text else {}
    svg = result._repr_svg_() if hasattr(result, "_repr_svg_") else None
    return {"image/svg+xml": svg, "text/plain": str(result)} if svg else {}


class CellError(VsopError):
    """Stops a notebook, and shows the place in the cell instead of a traceback."""

    def _render_traceback_(self) -> list[str]:
        return error_text(self).split("\n")


class _Unshown(Output):
    """Keeps a result for Python, which shows it if nothing takes it."""

    result: Any = None

    def show(self, result: Any, universe: Universe) -> None:
        self.result = result


class Magic:
    """The calculator of one notebook."""

    def __init__(self, shell: Any) -> None:
        self.calculator = Calculator(output=NotebookOutput(shell.display_pub.publish))

        def frame(name: str) -> Any:
            found = shell.user_ns.get(name)
            return found if hasattr(found, "__arrow_c_stream__") else None

        self.calculator.workspace.frames = frame

    def run(self, line: str, cell: str | None = None) -> Any:
        """Runs vsop statements.

        `%%vsop` runs a cell. `%vsop STATEMENT` gives its value, or its table as a data frame.
        `%vsop` alone gives the `Calculator`. `load table "df"` reads the data frame `df`.
        """
        if cell is not None:
            self._execute(f"{line}\n{cell}")
            return None
        if not line.strip():
            return self.calculator
        usual, unshown = self.calculator.workspace.output, _Unshown()
        self.calculator.workspace.output = unshown
        try:
            self._execute(line)
        finally:
            self.calculator.workspace.output = usual
        return unshown.result.to_pandas() if isinstance(unshown.result, Table) else unshown.result

    def _execute(self, text: str) -> None:
        try:
            with suppress(Exit), WholeImports(self.calculator.workspace.output.note):
                self.calculator.execute(text.split("\n"))
        except VsopError as error:
            raise CellError(error.message, error.hint, error.place) from None
        except KeyboardInterrupt:
            raise CellError("interrupted") from None


def load_extension(shell: Any) -> None:
    """Adds `%vsop` and `%%vsop` to an IPython shell, and teaches it to show values and tables."""
    from IPython.core.magic import no_var_expand

    magic = Magic(shell)

    @no_var_expand  # braces are sets here
    def vsop(line: str, cell: str | None = None) -> Any:
        return magic.run(line, cell)

    vsop.__doc__ = Magic.run.__doc__
    shell.register_magic_function(vsop, "line_cell")
    html = shell.display_formatter.formatters["text/html"]
    html.for_type(Value, value_picture)
    html.for_type(Table, table_frame)
