"""`load text`: the words of one column."""

import re
import unicodedata

import numpy as np

from vsop.data.arrays import drop_blanks
from vsop.data.cells.grid import split
from vsop.data.decisions.header import SAMPLE_ROWS
from vsop.data.layouts.selection import apply_only, content_of, finished, row_records, set_aside
from vsop.data.reading import Source, open_sheet
from vsop.data.records import Records
from vsop.data.report import Report
from vsop.data.schema import Schema
from vsop.data.sheet import Sheet
from vsop.data.wording import counted, listed, quoted
from vsop.errors import VsopError

_TEXTS_AT_A_TIME = 20_000  # so that Ctrl-C is heard
_OUTER_APOSTROPHE = re.compile(r"'(?:(?<![^\s']')|(?![^\s']))")


class _WordCharacters(dict[int, str]):
    """A table for `str.translate` that keeps letters, accents, digits and apostrophes."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        is_emoji_style = 0xFE00 <= code <= 0xFE0F
        if unicodedata.category(character)[0] in "LM" or character.isdecimal():
            kept = " " if is_emoji_style else unicodedata.normalize("NFKC", character)
        else:
            kept = "'" if character in "'\u2019" else " "
        self[code] = kept
        return kept


def read_words(source: Source, report: Report) -> Records:
    """For each row, the lower-cased words of its text."""
    sheet, options = open_sheet(source, "texts", report, are_all_used=False), report.options
    apply_only(sheet)
    free = set_aside(sheet)
    column = sheet.column(options.column or _text_column(sheet, free))
    for position in free:
        report.use(position, "as text" if sheet.names[position] == column.name else "not named")
    characters, parts = _WordCharacters(), []
    for start in range(0, len(column.values), _TEXTS_AT_A_TIME):
        texts = column.values[start : start + _TEXTS_AT_A_TIME]
        lines = "\n".join([text.translate(characters) for text in texts])
        parts.append(_OUTER_APOSTROPHE.sub(" ", lines if options.exact else lines.lower()).encode())
    grid = split(b"\n".join(parts), " ")
    offsets, cells = grid.rows_for(column.codes, len(column.values))
    words = sheet.spelt(column.name, cells).by_frequency()
    offsets, codes = drop_blanks(offsets, words.codes)
    if not words.values:
        raise VsopError(f"column {quoted(column.name)} of {sheet.path} holds no words")
    if wordless := int(np.count_nonzero(np.diff(offsets) == 0)):
        report.note(f"{counted(wordless, 'row')} without a word gave the empty set")
    records = row_records(sheet, words.values, offsets, codes)
    records.schema = Schema(words=frozenset(words.values))
    return finished(sheet, records, content_of(records, "text"))


def _text_column(sheet: Sheet, free: list[int]) -> str:
    """The only column there is; or, where no header names them, the only one with several words."""
    if len(free) == 1:
        return sheet.names[free[0]]
    rows = [] if any(sheet.frame.header) else sheet.head(SAMPLE_ROWS)
    wordy = [sheet.names[at] for at in free if 2 * sum(" " in row[at] for row in rows) > len(rows)]
    evidence = "no other column has several words"
    if len(wordy) == 1 and sheet.report.guess(f"read {quoted(wordy[0])}", evidence, 'column "c"'):
        return wordy[0]
    raise VsopError(
        "say which column holds the text", f"add column and one of {listed(sheet.names, 60)}"
    )
