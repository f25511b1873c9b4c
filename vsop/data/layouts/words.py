"""`load text`: the words of one column."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path

import numpy as np

from vsop.data.arrays import drop_blanks
from vsop.data.cells.sources import read_grid
from vsop.data.column import Column
from vsop.data.decisions.sheet import Sheet
from vsop.data.grid import split
from vsop.data.options import Options
from vsop.data.records import Records
from vsop.data.schema import Schema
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


def read_words(path: str | Path, options: Options) -> Records:
    """For each row, the lower-cased words of `column`, which a file of one column may omit."""
    sheet = Sheet(path, read_grid(path, options), options)
    if options.column is None and len(sheet.names) > 1:
        raise VsopError(
            "say which column holds the text", f"add column and one of {listed(sheet.names, 60)}"
        )
    column = sheet.column(options.column or 0)
    characters, parts = _WordCharacters(), []
    for start in range(0, len(column.values), _TEXTS_AT_A_TIME):
        texts = column.values[start : start + _TEXTS_AT_A_TIME]
        lines = "\n".join([text.translate(characters) for text in texts])
        parts.append(_OUTER_APOSTROPHE.sub(" ", lines if options.exact else lines.lower()).encode())
    grid = split(b"\n".join(parts), " ")
    offsets, raw = grid.rows_for(column)
    words = Column.of(column.name, grid.texts, raw).without(options.missing).by_frequency()
    offsets, codes = drop_blanks(offsets, words.codes)
    if not words.values:
        raise VsopError(f"column {quoted(column.name)} of {path} holds no words")
    if wordless := int(np.count_nonzero(np.diff(offsets) == 0)):
        sheet.notes.append(f"{counted(wordless, 'row')} without a word gave the empty set")
    records = sheet.records(words.values, offsets, codes, "text")
    records.schema = Schema(words=frozenset(words.values))
    return records
