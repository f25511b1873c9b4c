"""The switches of `print`."""

from vsop.algebra.names import integer_text
from vsop.algebra.value import Value
from vsop.language.registry import SWITCHES, Entry


@Entry(SWITCHES, "count", "", "The number of terms.", "print /count (a + b)(c + 1)")
def count(value: Value) -> list[str]:
    """The number of terms."""
    return [f"   {integer_text(value.count())}\n"]
