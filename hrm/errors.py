"""The one exception that the package raises for bad input."""

from collections.abc import Iterable
from difflib import get_close_matches


class HrmError(ValueError):
    """Bad data, settings or files. `hint` says what to try, when there is something to say."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} ({self.hint})" if self.hint else self.message


def near_names(name: str, known: Iterable[str]) -> str | None:
    """A hint that lists the known names closest to `name`, if any is close."""
    near = get_close_matches(name[:100], known, n=3)
    return "did you mean " + " or ".join(f'"{other}"' for other in near) + "?" if near else None
