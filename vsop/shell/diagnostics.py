"""Shows an error with its line, a caret and the likely fix."""

from unicodedata import combining, east_asian_width

from vsop.algebra.names import printable
from vsop.errors import Place, VsopError

_CONTEXT = 60  # characters shown on each side of the place


def _shown(text: str) -> str:
    return printable(text.replace("\t", " "))


def _width(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _excerpt(place: Place) -> list[str]:
    start = max(0, place.column - _CONTEXT)
    end = place.column + min(place.width, _CONTEXT)
    before = "..." * (start > 0) + _shown(place.line[start : place.column])
    marked = _shown(place.line[place.column : end])
    after = _shown(place.line[end : end + _CONTEXT]) + "..." * (len(place.line) > end + _CONTEXT)
    return [
        f"  {before}{marked}{after}",
        "  " + " " * _width(before) + "^" * max(1, _width(marked)),
    ]


def error_text(error: VsopError) -> str:
    """The lines that report an error, without a final line end."""
    place = error.place
    where = f"{place.source}:{place.number}: " if place and place.source else ""
    lines = [_shown(f"{where}error: {error.message}")]
    if place:
        lines += _excerpt(place)
    lines += map(_shown, getattr(error, "__notes__", ()))  # the calls that led there
    if error.hint:
        lines.append("hint: " + "\n".join(map(_shown, error.hint.split("\n"))))
    return "\n".join(lines)
