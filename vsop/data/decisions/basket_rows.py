"""What a file of baskets holds: items, perhaps below a header or after an id; or a matrix."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vsop.data.cells.grid import Grid
from vsop.data.column import plain_id
from vsop.data.decisions.footer import TOTAL
from vsop.data.decisions.gaps import NOT_AVAILABLE
from vsop.data.decisions.header import FIGURE, SAMPLE_ROWS, Sample, are_figures, cells_at
from vsop.data.decisions.kinds import FLAG_PAIRS, NO, YES
from vsop.data.report import Report
from vsop.data.wording import listed, quoted

MATRIX_ROWS = 30
"""How many rows show whether there is a column for each item. There may be thousands of those."""

_FEWEST_TABLE_ROWS, _FEWEST_TABLE_COLUMNS = 10, 5
_NUMBERED = re.compile(r"(\D*?)[ _.#-]*(\d{1,18})")
_OF_ITEMS = re.compile(
    r"(?:item|product|article|col|column)s?(?:[ _]?(?:name|description|list)s?)?", re.IGNORECASE
)
_OF_BASKETS = re.compile(
    r"(?:transaction|basket|order|invoice|receipt|customer|member|user)s?"
    r"(?:[ _]?(?:id|no|number))?|t?id|date|time",
    re.IGNORECASE,
)


def _is_amount(cell: str) -> bool:
    return cell.removeprefix("-").replace(",", ".").replace(".", "", 1).isdecimal()


def is_matrix(header: Sequence[str], body: Sample, report: Report) -> bool:
    """Whether each column is an item, and its cells say yes, no or how many."""
    if report.options.one_hot:
        report.settle("a column for each item", "a clause says so")
        return True
    names = [plain_id(cell).casefold() for cell in header]
    if len(names) < 2 or not body or any(len(row) > len(names) for row in body):
        return False
    rows = [
        ["" if c.casefold() in NOT_AVAILABLE else plain_id(c).casefold() for c in r] for r in body
    ]
    columns = [cells_at(rows, place) for place in range(len(names))]
    ids = leading_ids(header, rows)
    places = [
        p
        for p in range(ids, len(names))
        if all(c in YES | NO or _is_amount(c) for c in set(columns[p]))
    ]
    rows = [[row[place] if place < len(row) else "" for place in places] for row in rows]
    marks = Counter(cell for row in rows for cell in row if cell)
    if len(places) < max(2, len(names) - ids - 2) or not marks:
        return False
    # A basket neither repeats an item nor leaves a gap before one.
    odd = sum(
        len(set(r) - {""}) < len(r) - r.count("") or any(not a and b for a, b in pairwise(r))
        for r in rows
    )
    are_flags = any(marks.keys() <= pair for pair in FLAG_PAIRS)
    is_sparse = 3 * marks["0"] > marks.total()
    has_names = not all(_is_amount(names[place]) for place in places)
    if {names[place] for place in places} <= marks.keys() <= YES | NO:
        if odd and len(places) > 2:
            question = f"the rows hold only {listed(sorted(marks))}, and no header names the items"
            report.doubt(question, "add one_hot no_header, or exact if those are the items")
        return False
    is_odd = 4 * odd >= len(rows) and not _numbered(header)[0]
    if not ((are_flags or is_sparse) and (has_names or odd)) and not (has_names and is_odd):
        return False
    return report.guess("a column for each item", "the cells are flags or quantities", aloud=False)


def leading_ids(header: Sequence[str], body: Sample) -> int:
    """How many of the first columns of a matrix name or date its baskets."""
    for place, name in enumerate(header):
        cells = [plain_id(cell).casefold() for cell in cells_at(body, place)]
        is_own = len(set(cells)) == len(body) > 2 * _is_amount(min(cells, default="")) and (
            place == 0 or not _is_amount(min(cells, default=""))
        )
        is_dated = are_figures(cells) and not any(map(_is_amount, cells))
        is_large = len(cells) == len(body) and all(c.isdigit() and len(c) > 2 for c in cells)
        is_id = is_own or is_dated or is_large or not name or _OF_BASKETS.fullmatch(name)
        if not is_id or set(cells) <= YES | NO or (len(cells) < len(body) and name):
            return place
    return 0


def is_total(name: str, report: Report) -> bool:
    """Whether the last column of a matrix sums up the others."""
    is_named = TOTAL.fullmatch(name) or name == "All"  # as pandas calls it
    return bool(is_named) and report.guess(f"left out {quoted(name)}", "it is named like a total")


def has_title(grid: Grid, report: Report) -> bool:
    """Whether a phrase stands alone above the only empty line, and never comes again."""
    gaps = np.diff(grid.lines[:SAMPLE_ROWS]) > 1
    if report.options.skip is not None or not gaps[:1].any() or gaps[1:].any():
        return False
    title, *others = grid.row(0)
    is_phrase = " " in title and len(grid) > 5 and _is_unique(grid)
    is_title = not any(others) and (is_phrase or report.options.header)
    evidence = "it stands alone above an empty line"
    return is_title and report.guess(f"{quoted(title)} is a title", evidence, "skip 0", aloud=False)


def has_header(grid: Grid, path: str, report: Report) -> bool:
    """Whether the first row is `Item 1, Item 2, ...` or `Items`. That of a table stops the load."""
    if report.options.header or report.options.no_header:
        return report.options.header
    row, *below = grid.head(SAMPLE_ROWS)
    stem, places = _numbered(row)
    cells = [cell for place in places for cell in cells_at(below, place)]
    stems = {found[1].casefold() for found in map(_NUMBERED.fullmatch, cells) if found}
    are_numbered = cells and max(map(len, below)) <= len(row) and stem not in stems
    recur = len(cells) > 2 * len(set(cells))
    are_named = _OF_ITEMS.fullmatch(stem) or (stem in ("", "v") and not any(map(_is_amount, cells)))
    is_one_name = below and _OF_ITEMS.fullmatch(row[0]) and not any(row[1:])
    if is_one_name or (are_numbered and (are_named or recur)):
        # Below a blank first cell, pandas numbers the rows as it does the columns.
        if not row[0] or _is_unique(grid):
            evidence = "it only names or numbers the columns"
            return report.guess(f"took {grid.place(0)} for a header", evidence, "no_header")
    elif below and len(row) > 1 and not any(map(FIGURE.fullmatch, row)) and _heads_table(grid):
        report.doubt(
            f"{grid.place(0)} of {path} is a header, not a basket: {listed(row, 8)}",
            'add column "c" if one column lists the items, or header if all cells are items; '
            "load orders reads a row for each purchase, and load table a row for each record; "
            "no_header keeps it as a basket",
        )
    return False


def _heads_table(grid: Grid) -> bool:
    row, *below = grid.head(SAMPLE_ROWS)
    if all(len(other) == len(row) for other in below) and len(below) > 1:
        columns = [cells_at(below, place) for place in range(len(row))]
        has_numbers = any(len(own) == len(below) and are_figures(own) for own in columns)
        # A few of a table's names may be values too, as with bruises and no under bruises.
        cells = [cell for other in below for cell in other if cell]
        is_new = len(set(row).difference(cells)) >= max(0.9 * len(row), _FEWEST_TABLE_COLUMNS)
        if has_numbers or (is_new and len(cells) > 10 * len(set(cells))):
            return True
    known = [cell for cell in row if _OF_ITEMS.fullmatch(cell) or _OF_BASKETS.fullmatch(cell)]
    return len(known) > 1 and _is_unique(grid)


def id_columns(header: Sequence[str], body: Sample, path: str, report: Report) -> list[int]:
    """The columns that number, date or count the baskets, beside those of their items."""
    _, places = _numbered(header)
    has_names = not any(map(_is_amount, (c for place in places for c in cells_at(body, place))))
    ids = [
        place
        for place, name in enumerate(header)
        if place not in places and len(header) > 1 and (cells := cells_at(body, place))
        if _OF_BASKETS.fullmatch(name) or (places and has_names and are_figures(cells))
    ]
    if ids:
        names = listed([header[place] or f"column{place + 1}" for place in ids])
        return ids * report.guess(f"left out {names}", "it describes the baskets")
    firsts = [found for row in body if (found := _NUMBERED.fullmatch(row[0]))]
    if len(body) < 3 or len(firsts) < len(body) or 0 in places or len({f[1] for f in firsts}) > 1:
        return []
    steps = np.diff([int(found[2]) for found in firsts])
    others = [_NUMBERED.fullmatch(cell) for row in body for cell in row[1:] if cell]
    if not others or (steps < 1).any():
        return []
    if 2 * sum(bool(found) and found[1] == firsts[0][1] for found in others if found) < len(others):
        return [0] * report.guess("left out the first column", "it numbers the rows")
    if len(body) >= _FEWEST_TABLE_ROWS and (steps == 1).all():
        question = f"the first cell of each row of {path} could be its number or an item"
        report.doubt(question, f"add id {quoted(header[0] if header else 'column1')} or exact")
    return []


def _is_unique(grid: Grid) -> bool:
    """Whether no cell of the first row comes again in the file."""
    own = grid.codes[grid.offsets[0] : grid.offsets[1]]
    return not np.isin(grid.codes[grid.offsets[1] :], own[own > 0]).any()


def _numbered(row: Sequence[str]) -> tuple[str, list[int]]:
    """The name that several columns share, and their places, if they count up from 0 or 1."""
    found = {place: own for place, cell in enumerate(row) if (own := _NUMBERED.fullmatch(cell))}
    for stem, count in Counter(own[1].casefold() for own in found.values()).most_common(1):
        places = [place for place, own in found.items() if own[1].casefold() == stem]
        numbers = [int(found[place][2]) for place in places]
        if count > 1 and numbers in (list(range(count)), list(range(1, count + 1))):
            return stem, places
    return "", []
