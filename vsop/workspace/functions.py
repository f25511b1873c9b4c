"""The functions that scripts define, as a workspace keeps them."""

from typing import NamedTuple


class Definition(NamedTuple):
    """The text of a `def`, from that word to its `end`, and where it stood."""

    text: str
    source: str = ""
    line: int = 1

    @property
    def usage(self) -> str:
        """Such as `Power(F, K)`."""
        head = self.text.removeprefix("def").partition(")")[0]
        return "".join(head.split()).replace(",", ", ") + ")"
