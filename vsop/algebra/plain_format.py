"""The plain format of a value, and the rule by which long lines wrap."""

from collections.abc import Callable, Iterable, Iterator

from vsop.algebra.measured import Measured
from vsop.algebra.names import integer_text
from vsop.errors import VsopError
from vsop.kernel.codecs.term_text import GAP as GAP
from vsop.kernel.codecs.term_text import TermText, wrapped
from vsop.limits import MAX_LISTED_TERMS

SHOWN_TERMS = 40


def wrap(pieces: Iterable[str]) -> Iterator[str]:
    """Turns each `GAP` of one line into a space, or from column 70 on into a new line."""
    column = 0
    for piece in pieces:
        text, column = wrapped(piece, column)
        yield text


def require_listable(count: int) -> None:
    """Refuses to list more terms than anyone could wait for."""
    if count > MAX_LISTED_TERMS:
        raise VsopError(
            f"there are {integer_text(count)} terms, and at most {MAX_LISTED_TERMS:,} are listed",
            "look at some of them with sample or best, or narrow them down with where",
        )


def plain_pieces(
    value: Measured, magnitude: Callable[[int], str] = integer_text, limit: int | None = None
) -> Iterator[str]:
    """The plain format of the first `limit` terms, in pieces for `wrap`."""
    if not value:
        yield " 0"
        return
    names, spell = value.universe.names, value.universe.spell
    pieces = TermText(value.listing(), lambda symbol: spell(names[symbol]), magnitude, limit)
    yield next(pieces, "").removeprefix(GAP + "+")
    yield from pieces


def plain_text(value: Measured) -> Iterator[str]:
    """All terms in the plain format, in pieces, without a line end."""
    require_listable(value.count())
    return wrap(plain_pieces(value))


def count_text(value: Measured) -> list[str]:
    """The line of `print /count`, which is too common to wait for the other formats to load."""
    return [f"   {integer_text(value.count())}\n"]


def preview(value: Measured) -> str:
    """The plain format; beyond 40 terms, the first 40 and the exact count."""
    count = value.count()
    rest = [f"{GAP}... ({integer_text(count)} terms)"] if count > SHOWN_TERMS else []
    return "".join(wrap([*plain_pieces(value, limit=SHOWN_TERMS), *rest]))
