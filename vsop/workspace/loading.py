"""The four layouts of `load` as Python calls. docs/data.md describes every clause.

`path` is a file, a pattern, a folder, or a pandas, Polars or Arrow table. `class_column` is the
language's `class`, and `append` takes the `Data` to add to.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

from vsop.algebra.value import Universe
from vsop.data.options import Comparison
from vsop.errors import VsopError
from vsop.results.table import Table
from vsop.workspace.building import Layout, Source, explain, load
from vsop.workspace.loaded import Data as Data

type Texts = str | float | Iterable[str | float]
"""One text or several. A number stands for its digits."""
type Tests = str | float | Comparison | Iterable[str | float | Comparison]
"""The values that a cell may have, or comparisons that it must meet."""


def load_baskets(
    path: Source,
    universe: Universe | None = None,
    *,
    column: str | None = None,
    inner: str | None = None,
    one_hot: bool = False,
    ignore: Texts = (),
    class_column: str | None = None,
    want: Tests = (),
    against: Tests = (),
    id: str | None = None,
    only: Mapping[str, Tests] | None = None,
    missing: Texts = (),
    query: str | None = None,
    sheet: str | None = None,
    orient: Literal["columns", "index"] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool = False,
    no_header: bool = False,
    skip: int | None = None,
    footer: int | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: str | None = None,
    exact: bool = False,
    ignore_case: bool = False,
    skip_bad: bool = False,
    append: Data | None = None,
) -> Data:
    """One item set a line, into a universe or else a new one."""
    return _load("baskets", locals())


def load_table(
    path: Source,
    universe: Universe | None = None,
    *,
    bins: int | None = None,
    ignore: Texts = (),
    order: Mapping[str, Texts] | None = None,
    categories: Texts = (),
    numbers: Texts = (),
    class_column: str | None = None,
    want: Tests = (),
    against: Tests = (),
    id: str | None = None,
    only: Mapping[str, Tests] | None = None,
    missing: Texts = (),
    query: str | None = None,
    sheet: str | None = None,
    orient: Literal["columns", "index"] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool = False,
    no_header: bool = False,
    skip: int | None = None,
    footer: int | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: str | None = None,
    exact: bool = False,
    ignore_case: bool = False,
    skip_bad: bool = False,
    append: Data | None = None,
) -> Data:
    """One record a row, with items `column=value`. The universe keeps each column's kind."""
    return _load("table", locals())


def load_text(
    path: Source,
    universe: Universe | None = None,
    *,
    column: str | None = None,
    class_column: str | None = None,
    want: Tests = (),
    against: Tests = (),
    id: str | None = None,
    only: Mapping[str, Tests] | None = None,
    missing: Texts = (),
    query: str | None = None,
    sheet: str | None = None,
    orient: Literal["columns", "index"] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool = False,
    no_header: bool = False,
    skip: int | None = None,
    footer: int | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: str | None = None,
    exact: bool = False,
    ignore_case: bool = False,
    skip_bad: bool = False,
    append: Data | None = None,
) -> Data:
    """The lower-cased words of one column, a record for each row."""
    return _load("text", locals())


def load_orders(
    path: Source,
    universe: Universe | None = None,
    *,
    item: str | None = None,
    basket: str | None = None,
    user: str | None = None,
    time: Texts = (),
    price: str | None = None,
    quantity: str | None = None,
    label: str | None = None,
    inner: str | None = None,
    class_column: str | None = None,
    want: Tests = (),
    against: Tests = (),
    id: str | None = None,
    only: Mapping[str, Tests] | None = None,
    missing: Texts = (),
    query: str | None = None,
    sheet: str | None = None,
    orient: Literal["columns", "index"] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool = False,
    no_header: bool = False,
    skip: int | None = None,
    footer: int | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: str | None = None,
    exact: bool = False,
    ignore_case: bool = False,
    skip_bad: bool = False,
    append: Data | None = None,
) -> Data:
    """The baskets of a file with one row for each purchased item. Prices become costs."""
    return _load("orders", locals())


def explain_load(
    layout: Layout,
    path: Source,
    universe: Universe | None = None,
    *,
    column: str | None = None,
    inner: str | None = None,
    one_hot: bool = False,
    ignore: Texts = (),
    bins: int | None = None,
    order: Mapping[str, Texts] | None = None,
    categories: Texts = (),
    numbers: Texts = (),
    item: str | None = None,
    basket: str | None = None,
    user: str | None = None,
    time: Texts = (),
    price: str | None = None,
    quantity: str | None = None,
    label: str | None = None,
    class_column: str | None = None,
    want: Tests = (),
    against: Tests = (),
    id: str | None = None,
    only: Mapping[str, Tests] | None = None,
    missing: Texts = (),
    query: str | None = None,
    sheet: str | None = None,
    orient: Literal["columns", "index"] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool = False,
    no_header: bool = False,
    skip: int | None = None,
    footer: int | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: str | None = None,
    exact: bool = False,
    ignore_case: bool = False,
    skip_bad: bool = False,
) -> Table:
    """What the loader of a layout would decide, and where rows and columns would go."""
    clauses = dict(locals())
    if layout not in get_args(Layout.__value__):
        raise VsopError(
            f"there is no layout {layout}", f"use {', '.join(get_args(Layout.__value__))}"
        )
    for name in ("layout", "path", "universe"):
        del clauses[name]
    return explain(layout, path, Universe() if universe is None else universe, clauses)


def _load(layout: Layout, arguments: Mapping[str, Any]) -> Data:
    clauses = dict(arguments)
    source, universe, earlier = map(clauses.pop, ("path", "universe", "append"))
    if universe is None:
        universe = Universe() if earlier is None else earlier.value.universe
    return load(layout, source, universe, clauses, earlier)
