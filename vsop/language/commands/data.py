"""`load`, `row` and `set_cost`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from vsop.language.registry import Clause, Command, Kind, operand
from vsop.language.run.arguments import (
    COLUMN,
    COLUMNS,
    COUNT,
    FILE,
    FLAG,
    ITEMS,
    NUMBER,
    ROW,
    TEXT,
    Argument,
    choice_kind,
)
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.algebra.value import Value
    from vsop.data.options import Comparison
    from vsop.results.table import Table
    from vsop.workspace.building import Layout


def _values(argument: Argument) -> list[str]:
    """Cell values. A number needs no quotes."""
    return [argument.label(part) for part in argument.each("STRING", "NUMBER")]


def _tests(argument: Argument) -> list[str | Comparison]:
    """Cell values, and comparisons such as `>= 8000`."""
    from vsop.data.options import Comparison, Relation

    return [
        Comparison(cast(Relation, relation), text) if relation else text
        for relation, text in argument.conditions()
    ]


def _of_column(read: Callable[[Argument], Sequence[object]]) -> Kind:
    """A column, and then what `read` takes."""

    def read_pair(argument: Argument) -> tuple[str, list[object]]:
        column, *values = read(argument)
        if not values or not isinstance(column, str):
            raise argument.error()
        return column, values

    return Kind('"COLUMN" "VALUE" ...', read_pair)


_VALUES = Kind('"VALUE" ...', _values)
_TESTS = Kind('"VALUE" ...', _tests)
_INNER = Clause("inner", TEXT, 'What parts the items within a cell, such as "|" or "space".')
_IGNORE = Clause("ignore", COLUMNS, "Columns to leave out.")
_CLASS_CLAUSES = [
    Clause(
        "class", COLUMN, "The column that sorts records into C_alpha and C_beta.", "class_column"
    ),
    Clause("want", _TESTS, "The classes that make up C_alpha, or a comparison: want >= 8000."),
    Clause("against", _TESTS, "The classes that make up C_beta; by default all others."),
    Clause("id", COLUMN, "The column that names the records, for row. It gives no items."),
]
_FILE_CLAUSES = [
    Clause(
        "only",
        _of_column(_tests),
        'Keeps the rows with one of the values, or that meet a comparison: >= "2024-01-31".',
        repeats=True,
    ),
    Clause("append", FLAG, "Adds to the current data and history, which stay."),
    Clause("missing", _VALUES, "Values that count as empty cells."),
    Clause("query", TEXT, "What to read of an SQLite or DuckDB file: a select."),
    Clause("header", FLAG, "The first row names the columns."),
    Clause("no_header", FLAG, "The first row is data. The columns are column1, column2, ..."),
    Clause("skip", COUNT, "How many lines stand above the data and its header."),
    Clause("footer", COUNT, "How many of the last rows are no data."),
    Clause("separator", TEXT, 'Such as ";", "tab" or "space"; by default found from the file.'),
    Clause("encoding", TEXT, "Needed for any but UTF-8, UTF-16 and cp1252."),
    Clause("sheet", TEXT, "The sheet of a workbook; by default the first visible one."),
    Clause("decimal", TEXT, 'The decimal mark, "." or ",", where numbers fit both.'),
    Clause("dates", TEXT, 'The format of dates, such as "%d/%m/%Y".'),
    Clause("orient", choice_kind("columns", "index"), "What the outer keys of JSON name."),
    Clause("exact", FLAG, "Turns off every guess: each cell is taken as it is written."),
    Clause("ignore_case", FLAG, "Merges codes and users that differ only in letter case."),
    Clause("skip_bad", FLAG, "Leaves out damaged rows instead of stopping at the first."),
]
_ORDER_COLUMNS = [
    Clause("item", COLUMN, "What was bought."),
    Clause("basket", COLUMN, "The basket's id. Without it, a basket is a user's rows at one time."),
    Clause("user", COLUMN, "Who bought it. The orders become the current purchase history."),
    Clause("time", COLUMNS, "When: dates or numbers, or a column of dates and one of times."),
    Clause("price", COLUMN, "Each item's median price becomes its cost."),
    Clause("quantity", COLUMN, 'Rows with 0 or less are left out; by default "quantity" or "qty".'),
    Clause("label", COLUMN, "Each item's description, which tables show."),
    _INNER,
]
ORDER_CLAUSES = [*_ORDER_COLUMNS, *_FILE_CLAUSES]
"""For other commands that read orders, with `Workspace.load`."""


def _declare_load(layout: Layout, summary: str, example: str, own: list[Clause]) -> None:
    clauses = [*own, *_CLASS_CLAUSES, *_FILE_CLAUSES]
    source = operand(FILE, "A data file, a database, a folder, or a pattern such as days/*.csv.")

    @Command(f"load {layout}", summary, example, source, clauses, has_value=True)
    def run(call: Call) -> Value | None:
        value = call.workspace.load(layout, call.operand, call.options).value
        if call.assigned:
            return value
        # The notes say what was read; forty records on the screen would only bury them.
        call.workspace.assign("_", value)
        return None

    @Command(
        f"explain load {layout}",
        "Loads nothing: shows each decision, and where rows and columns would go.",
        "explain " + example.partition("\n")[0].rpartition(" = ")[2],
        source,
        clauses,
        has_table=True,
    )
    def explain_load(call: Call) -> Table:
        from vsop.workspace.building import explain

        given = {name: value for name, value in call.options.items() if name != "append"}
        return explain(layout, call.workspace.source(call.operand), call.universe, given)


_LOANS = 'load table "examples/data/loans.csv" class "outcome" want "repaid"'

_declare_load(
    "baskets",
    "Reads one item set a line. A set's weight is how often it occurs.",
    'B = load baskets "examples/data/baskets.csv"\nB where weight >= 6',
    [
        Clause("column", COLUMN, "The column that lists each basket's items, if one does."),
        _INNER,
        Clause("one_hot", FLAG, "Each column is an item, and its cells are flags or quantities."),
        _IGNORE,
    ],
)
_declare_load(
    "table",
    "Reads one record a row, with items 'column=value'. A column is an exclusive group.",
    f"{_LOANS}\nC_alpha.TotalVal",
    [
        Clause("bins", COUNT, "Ranges for a column of many numbers: by default 4; 0 for none."),
        _IGNORE,
        Clause("categories", COLUMNS, "Columns whose values are kept as they are."),
        Clause("numbers", COLUMNS, "Columns that go into ranges, whatever they look like."),
        Clause("order", _of_column(_values), "A column's values, lowest first.", repeats=True),
    ],
)
_declare_load(
    "text",
    "Reads the lower-cased words of one column, a record for each row.",
    'T = load text "examples/data/orders.csv" column "product"\nT.Restrict(milk)',
    [Clause("column", COLUMN, "The column of text.")],
)
_declare_load(
    "orders",
    "Reads one row for each purchased item, and gives the baskets.",
    'B = load orders "examples/data/orders.csv" item "product" basket "order"\nB.TotalVal',
    _ORDER_COLUMNS,
)


@Command(
    "row",
    "A data row of the last file loaded, as one term without its class. For orders, a basket.",
    f"{_LOANS}\nrow 1",
    operand(ROW, "Its number, from 1, or its id."),
    has_value=True,
)
def row(call: Call) -> Value:
    """One record of the last file."""
    return call.workspace.row(call.operand)


@Command(
    "set_cost",
    "Gives a cost to symbols that exist already, such as loaded items.",
    "F = tea + tea milk\nset_cost tea milk to 1.20\nF where cost < 2",
    operand(ITEMS, "Items, or columns in double quotes."),
    [Clause("to", NUMBER, "The cost of each.", required=True)],
)
def set_cost(call: Call) -> None:
    """Sets costs."""
    for name in call.operand:
        call.universe.set_cost(name, call.options["to"])
