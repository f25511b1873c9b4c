"""Whether a JSON object of objects goes by columns or by rows. pandas writes both."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from vsop.data.report import DoubtError, Report

_SAMPLE = 200


def is_by_columns(whole: dict[str, dict[str, Any]], path: str, report: Report) -> bool:
    """Whether the outer keys name the columns."""
    if report.options.orient is not None:
        return report.options.orient == "columns"
    outer = dict(islice(whole.items(), _SAMPLE))
    inner = list({key: None for part in outer.values() for key in islice(part, _SAMPLE)})
    table = [[part.get(key) for key in inner] for part in outer.values()]
    named = {name.casefold() for name in report.options.named_columns}

    def evidence(names: Iterable[str], columns: Iterable[Iterable[Any]]) -> tuple[float, ...]:
        filled = [[cell for cell in column if cell is not None] for column in columns]
        return (
            len(named & set(map(str.casefold, names))),
            not all(name[:1].isdigit() for name in names),
            all(len(set(map(type, cells))) < 2 for cells in filled),
            sum(len(cells) - len(set(map(str, cells))) for cells in filled),
        )

    by_columns, by_rows = evidence(whole, table), evidence(inner, zip(*table, strict=True))
    if by_columns == by_rows:
        question = f"the outer keys of {path} could name its columns or its rows"
        raise DoubtError(question, 'add orient "columns" or orient "index"')
    chosen, other = ("columns", "index") if by_columns > by_rows else ("rows", "columns")
    evidence_text = "that makes the values of each column more alike"
    report.settle(f"the outer keys name the {chosen}", evidence_text, f'orient "{other}"')
    return by_columns > by_rows
