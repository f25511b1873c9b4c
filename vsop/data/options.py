"""What a reader is told: the clauses of `load`, and what earlier loads have settled."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from vsop.data.schema import Ranges
from vsop.errors import VsopError


@dataclass(frozen=True)
class Options:
    """The clauses of `load`, which docs/data.md describes, and the reader's surroundings.

    Attributes:
        known_items: Names already in use, whose spelling the file's items adopt.
        known_columns: Columns already in use, and their ranges if they hold numbers.
        progress: Called now and then with the share of the file that has been read.
    """

    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    dates: str | None = None
    skip_bad: bool = False
    exact: bool = False
    only: Mapping[str, Sequence[str]] = field(default_factory=dict)
    missing: Sequence[str] = ()
    class_column: str | None = None
    want: Sequence[str] = ()
    against: Sequence[str] = ()

    header: bool = False
    ignore: Sequence[str] = ()
    bins: int | None = None
    column: str | None = None
    item: str | None = None
    basket: str | None = None
    user: str | None = None
    time: Sequence[str] = ()
    price: str | None = None
    quantity: str | None = None

    known_items: Collection[str] = ()
    known_columns: Mapping[str, Ranges | None] = field(default_factory=dict)
    progress: Callable[[float], None] = lambda share: None

    def __post_init__(self) -> None:
        if self.class_column is None and (self.want or self.against):
            raise VsopError("want and against need a class column", 'add: class "column"')
        if self.decimal not in (None, ".", ","):
            raise VsopError('decimal must be "." or ","')
        if self.bins is not None and self.bins < 0:
            raise VsopError("bins cannot be negative", "bins 0 keeps every number as it is")

    @property
    def named_columns(self) -> list[str]:
        """Every column that a clause names. They show which row is the header."""
        orders = (self.item, self.basket, self.user, self.price, self.quantity)
        single = (self.class_column, self.column, *orders)
        return [*(name for name in single if name), *self.time, *self.only, *self.ignore]
