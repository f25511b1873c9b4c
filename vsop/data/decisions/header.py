"""Which row names the columns, and which rows above and below it are no records."""

import re
from collections import Counter
from collections.abc import Sequence

from vsop.data.cells.grid import Grid
from vsop.data.column import clean
from vsop.data.decisions.gaps import NOT_AVAILABLE
from vsop.data.report import Report
from vsop.data.wording import listed

SAMPLE_ROWS = 100
FIGURE = re.compile(r"\W*\d[\d\W]*")
"""A number, an amount or a date: digits, and no letters."""

_MOST_TITLE_ROWS = 30
type Sample = Sequence[Sequence[str]]


def usual_width(widths: list[int]) -> int:
    """The commonest number of cells in a row, not counting titles. A tie goes to the earliest."""
    titles = next((i for i, width in enumerate(widths[:_MOST_TITLE_ROWS]) if width > 1), 0)
    width, rows = Counter(widths[titles:]).most_common(1)[0]
    return width if rows > 1 or len(widths) - titles > 1 else widths[0]


def cells_at(rows: Sample, place: int) -> list[str]:
    """The cells of a column that are not empty. A row may end before it."""
    return [row[place] for row in rows if place < len(row) and row[place]]


def are_figures(cells: Sequence[str]) -> bool:
    """Whether there are figures, and besides them only gaps."""
    known = [cell for cell in cells if cell.casefold() not in NOT_AVAILABLE]
    return bool(known) and all(map(FIGURE.fullmatch, known))


def votes(row: Sequence[str], below: Sample) -> Counter[str]:
    """How many cells are a `word` over figures, `new` over values that repeat, or `alike`."""
    below = [other for other in below if other != row]
    found: Counter[str] = Counter()
    for place, cell in enumerate(row):
        cells = cells_at(below, place) if cell and cell.casefold() not in NOT_AVAILABLE else []
        if cell in cells:
            found["alike"] += 1
        elif are_figures(cells) and not FIGURE.fullmatch(cell):
            found["word"] += 1
        elif are_figures(cells) and "." in cell and "." in "".join(cells):
            found["alike"] += 1
        elif len(set(cells)) < len(cells):
            found["new"] += 1
    return found


def table_start(grid: Grid, report: Report) -> int:
    """The first row below any titles: the header, if there is one."""
    options, rows = report.options, grid.head(SAMPLE_ROWS)
    if options.skip is not None or (options.header and options.exact):
        return 0
    width = usual_width(list(map(len, rows)))
    filled = [{place for place, cell in enumerate(row) if cell} for row in rows]
    used = set().union(*(own for own in filled if max(own, default=0) < width))
    for own in filled:  # a header may leave its corner blank, above the rows' labels
        own |= {min(used)} if used and len(used - own) == 1 and min(used) not in own else set()
    broad = [i for i, own in enumerate(filled[:_MOST_TITLE_ROWS]) if 2 * len(own) > len(used)]
    wanted = {clean(name).casefold() for name in options.named_columns}
    for index in [*broad, 0] if wanted else []:
        if wanted <= {cell.casefold() for cell in rows[index]}:
            if index:
                report.settle(f"titles end above {grid.place(index)}", "it has the named columns")
            return index
    start = broad[0] if broad else 0
    # Details of the export, such as "Made on, 2024-01-31", can be as wide as a narrow table.
    has_details = any(cell[:1].isdigit() or cell.endswith(":") for cell in rows[start])
    is_whole = used <= filled[start]
    for index in broad[1:9] if not options.header and (has_details or not is_whole) else []:
        found = votes(rows[index], rows[index + 1 :])
        is_set_off = not is_whole or grid.lines[index] > grid.lines[index - 1] + 1
        if found["alike"]:
            break
        if is_set_off and used <= filled[index] and not any(map(FIGURE.fullmatch, rows[index])):
            start = index if found["word"] or found["new"] else start
            break
    if start:
        report.settle(f"titles end above {grid.place(start)}", "they fill fewer columns", "skip 0")
    return start


def is_header(grid: Grid, path: str, report: Report, are_texts: bool) -> bool:
    """Whether the first row names the columns. It does, unless it is like the rows below."""
    options, (row, *below) = report.options, grid.head(SAMPLE_ROWS)
    decision = f"{grid.place(0)} is the header"
    if options.header or options.no_header:
        report.settle(decision if options.header else "there is no header", "a clause says so")
        return options.header
    known = (*options.named_columns, *options.known_columns)
    if {name.casefold() for name in known} & {cell.casefold() for cell in row}:
        report.settle(decision, "it has named or known columns", "no_header")
        return True
    found, filled = votes(row, below), sum(map(bool, row))
    words = max((cell.lower().split() for cell in row), key=len) if are_texts else []
    others = {word for other in below for cell in other for word in cell.lower().split()}
    is_phrase = len(words) == 2 and (path.endswith(".txt") or not others.isdisjoint(words))
    is_question = path.endswith(("csv", "xlsx")) and words[-1:] and words[-1].endswith("?")
    is_text = (len(words) > 2 or is_phrase) and not is_question
    counts_up = len(row) > 2 and row == list(map(str, range(len(row))))  # as pandas names columns
    is_clear = is_text or 2 * found["alike"] > filled
    years = ("19", "20")
    names = [cell for cell in row if not (len(cell) == 4 and cell.startswith(years))]
    has_data = any(cell[:1].isdigit() or " " in cell for cell in names)
    is_alike = found["alike"] > found["new"] and (is_clear or has_data)
    if not found["word"] and not counts_up and (is_text or is_alike):
        if not is_clear:
            report.doubt(
                f"{grid.place(0)} of {path} could be a header or a record: {listed(row, 8)}",
                "add header or no_header",
            )
        evidence = f"{grid.place(0)} is like the rows below"
        if report.guess("called the columns column1, column2 and so on", evidence, "header"):
            return False
    evidence = "it has words above numbers" if found["word"] else "it is unlike the rows below"
    report.settle(decision, evidence, "no_header")
    return True


def label_rows(grid: Grid, report: Report) -> int:
    """How many of the rows below a header go on describing the columns."""
    rows = grid.head(SAMPLE_ROWS)
    if len(rows) > 1 and rows[1][0].startswith('{"ImportId":'):
        return 2 * report.guess("the header has three rows", "Qualtrics wrote it", aloud=False)
    no_unit = ("", "unknown", "missing", *NOT_AVAILABLE)
    units = [(i, c) for row in rows[:1] for i, c in enumerate(row) if c.casefold() not in no_unit]
    are_units = bool(units) and all(
        len(cells := cells_at(rows[1:], place)) > 2
        and are_figures(cells)
        and not re.search(r"\b\d", unit)
        for place, unit in units
    )
    evidence = "it has only words, and only above numbers"
    return int(are_units and report.guess(f"{grid.place(0)} gives units", evidence, aloud=False))


def lacks_corner(header: Sequence[str], grid: Grid, report: Report) -> bool:
    """Whether each row starts with a label that the header has no name for, as R writes them."""
    rows = grid.head(SAMPLE_ROWS)
    if len(rows) < 2 or grid.widths != (len(header) + 1,) * 2 or not cells_at(rows, len(header)):
        return False
    evidence = "the header is one cell short of every row"
    return len(set(cells_at(rows, 0))) == len(rows) and report.guess(
        "the first column labels the rows", evidence, aloud=False
    )
