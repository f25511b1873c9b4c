"""Items as a report would name them."""

import re

from vsop.algebra.value import Universe
from vsop.data.schema import schema_of

_OPEN_ENDS = {">=": "≥", ">": ">", "<": "<"}


def captions(universe: Universe) -> dict[str, str]:
    """For each range a comparison, such as `32 ≤ age < 45`; for a described item, its label."""
    schema = schema_of(universe)
    ranges = {
        f"{column}={name}": _range_text(column, name)
        for column, cuts in schema.ranges.items()
        for name in cuts.names()
    }
    return {**ranges, **schema.labels}


def _range_text(column: str, name: str) -> str:
    if ends := re.fullmatch(r"([\[(])(.+),(.+)\)", name):
        return f"{ends[2]} {'≤' if ends[1] == '[' else '<'} {column} < {ends[3]}"
    if end := re.fullmatch("(>=|>|<)(.+)", name):
        return f"{column} {_OPEN_ENDS[end[1]]} {end[2]}"
    return f"{column}={name}"
