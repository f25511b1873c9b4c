"""What a reader is told: the clauses of `load`, and what earlier loads have settled."""

import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from vsop.data.schema import Schema
from vsop.errors import VsopError

type Relation = Literal["<", "<=", ">", ">=", "==", "!="]
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Comparison:
    """A test of numbers or dates for `want`, `against` and `only`, as in `Comparison(">=", 8000)`.

    A date is written year first. A day without a time stands for all of that day.
    """

    relation: Relation
    bound: float | Decimal | date | str

    def __post_init__(self) -> None:
        if self.relation not in RELATIONS:
            raise VsopError(f"there is no comparison {self.relation}", f"use {' '.join(RELATIONS)}")

    def __str__(self) -> str:
        return f"{self.relation} {self.bound}"


type Tests = Sequence[str | Comparison]
"""A cell passes if it is one of the texts, or if it meets all the comparisons."""


@dataclass(frozen=True)
class Options:
    """The clauses of `load`, which docs/data.md describes, and the reader's surroundings.

    Attributes:
        schema: What earlier loads have settled.
        known_items: Names already in use, whose spelling the file's items adopt.
        known_users: The same for users.
        known_columns: The items of each column that is already in use.
        progress: Called now and then with the share of the file that has been read.
    """

    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    query: str | None = None
    orient: Literal["columns", "index"] | None = None
    header: bool = False
    no_header: bool = False
    skip: int | None = None
    footer: int | None = None
    decimal: str | None = None
    dates: str | None = None
    skip_bad: bool = False
    exact: bool = False
    ignore_case: bool = False
    only: Mapping[str, Tests] = field(default_factory=dict)
    missing: Sequence[str] = ()
    class_column: str | None = None
    want: Tests = ()
    against: Tests = ()
    id: str | None = None

    ignore: Sequence[str] = ()
    bins: int | None = None
    categories: Sequence[str] = ()
    numbers: Sequence[str] = ()
    order: Mapping[str, Sequence[str]] = field(default_factory=dict)
    one_hot: bool = False
    column: str | None = None
    inner: str | None = None
    item: str | None = None
    basket: str | None = None
    user: str | None = None
    time: Sequence[str] = ()
    price: str | None = None
    quantity: str | None = None
    label: str | None = None

    schema: Schema = field(default_factory=Schema)
    known_items: Collection[str] = ()
    known_users: Collection[str] = ()
    known_columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    progress: Callable[[float], None] = lambda share: None

    def __post_init__(self) -> None:
        if self.class_column is None and (self.want or self.against):
            raise VsopError("want and against need a class column", 'add: class "column"')
        if self.decimal not in (None, ".", ","):
            raise VsopError('decimal must be "." or ","')
        if self.bins is not None and self.bins < 0:
            raise VsopError("bins cannot be negative", "bins 0 keeps every number as it is")
        if min(self.skip or 0, self.footer or 0) < 0:
            raise VsopError("skip and footer cannot be negative")
        if self.header and self.no_header:
            raise VsopError("header and no_header contradict each other")

    @property
    def named_columns(self) -> list[str]:
        """Every column that a clause names. They show which row is the header."""
        orders = (self.item, self.basket, self.user, self.price, self.quantity, self.label)
        single = filter(None, (self.class_column, self.column, self.id, *orders))
        kinds = (*self.categories, *self.numbers, *self.order)
        return [*single, *self.time, *self.only, *self.ignore, *kinds]
