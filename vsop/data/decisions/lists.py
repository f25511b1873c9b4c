"""Whether cells hold lists of items, and what parts those."""

import re

from vsop.data.cells.delimited import NO_SEPARATOR, separator_named
from vsop.data.cells.texts import LIST_MARK
from vsop.data.column import Column
from vsop.data.report import Report
from vsop.data.wording import quoted

_SAMPLE_CELLS = 1000
# As Python, R and PostgreSQL print a list. Brackets inside it show that these are not its own.
_BRACKETED = re.compile(
    r"""(?:frozenset|c|list)?[\[{(]{1,2}(\s*['"].*['"][,\s]*|[^\[\]{}()]*)[\]})]{1,2}""", re.DOTALL
)
_MEMBER = re.compile(r"""\s*(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^,]+))""")


def members(cell: str, mark: str) -> list[str]:
    """The items of one cell."""
    if LIST_MARK in cell:
        return cell.split(LIST_MARK)[1:-1]
    if mark != NO_SEPARATOR and cell[-1] in ")]}" and (inner := _BRACKETED.fullmatch(cell)):
        if "," not in inner[1] and "'" not in inner[1] and '"' not in inner[1]:
            return inner[1].split(mark)
        return ["".join(found).replace("\\'", "'") for found in _MEMBER.findall(inner[1])]
    return [cell] if mark == NO_SEPARATOR else cell.split(mark)


def inner_mark(column: Column, path: str, report: Report) -> str:
    """What parts the items in a column that is known to list them."""
    if report.options.inner is not None:
        return separator_named(report.options.inner)
    if column.type == "list":
        return NO_SEPARATOR
    sample = column.values[:_SAMPLE_CELLS]
    mark, evidence = max(",;|", key="".join(sample).count), "it is the commonest mark there"
    words = [word for cell in sample for word in cell.strip("[]").split()]
    if mark not in "".join(sample) and len(words) > len(sample):
        if all(map(str.isdigit, words)) or all(word[-1].isdigit() for word in words):
            mark, evidence = " ", "the cells hold only codes"
        elif len(set(words)) <= len(sample) and not any(map(_BRACKETED.fullmatch, sample)):
            question = f"{quoted(max(sample, key=len))} in {path} could be one item or several"
            report.doubt(question, 'add inner "space" or inner "none"')
    report.settle(f'"{mark}" parts the items in {quoted(column.name)}', evidence, 'inner "X"')
    return mark


def are_lists(column: Column, is_alone: bool, path: str, report: Report) -> bool:
    """Whether cells that should each be an item are lists. `is_alone`: each is a whole basket."""
    if report.options.inner is not None or column.type == "list":
        return column.type == "list" or inner_mark(column, path, report) != NO_SEPARATOR
    sample = column.values[:_SAMPLE_CELLS]
    decision = (
        f"the cells of {quoted(column.name)} are lists" if column.name else "each row is a list"
    )
    if sample and all(cell[0] != "(" and _BRACKETED.fullmatch(cell) for cell in sample):
        return report.guess(decision, "they are in brackets", 'inner "none"')
    mark = max(",;|", key="".join(sample).count)
    parts = [part.strip() for cell in sample for part in cell.split(mark)]
    # The parts of lists come again in other lists; those of a name such as "Rice, brown" seldom do.
    is_common = 2 * sum(mark in cell for cell in sample) > len(sample)
    do_recur = 3 * len(set(parts)) < 2 * len(parts)
    if not is_alone or not (is_common or do_recur):
        return False
    if column.name and {*parts}.isdisjoint(sample):
        question = f"{quoted(max(sample, key=len))} in {path} could be one item or several"
        report.doubt(question, f'add inner "{mark}" or inner "none"')
    return report.guess(decision, f'each basket has one, with "{mark}" in it', 'inner "none"')
