"""A pandas data frame, whose columns may hold any Python objects."""

from typing import Any

import numpy as np
import pandas

from vsop.data.cells.frame import Frame
from vsop.data.cells.texts import Cells, Coder, NumberTexts, Texts, cell_text


def read_pandas(frame: Any) -> Frame:
    """The columns, after the levels of the index unless that only counts the rows."""
    frame = frame.to_frame() if isinstance(frame, pandas.Series) else frame
    counts_rows = isinstance(frame.index, pandas.RangeIndex) and frame.index.name is None
    levels = [] if counts_rows else frame.index.names

    def read(position: int) -> Cells:
        if position < len(levels):
            return _cells(frame.index.get_level_values(position))
        return _cells(frame.iloc[:, position - len(levels)])

    header = list(map(_name, (*levels, *frame.columns)))
    return Frame(header, len(frame), read, index=range(len(levels)))


def _name(label: Any) -> str:
    return " ".join(map(cell_text, label if isinstance(label, tuple) else [label])).strip()


def _cells(column: Any) -> Cells:
    if isinstance(column.dtype, pandas.CategoricalDtype):
        texts = ["", *map(cell_text, column.dtype.categories)]
        order = tuple(texts[1:]) if column.dtype.ordered else ()
        return Cells(Texts(texts, "category"), column.array.codes.astype(np.int32) + 1, order)
    try:
        codes, distinct = pandas.factorize(column)
    except TypeError, NotImplementedError:  # lists have no hash
        gaps = pandas.isna(column)
        return Coder().cells(None if gap else cell for cell, gap in zip(column, gaps, strict=True))
    codes = codes.astype(np.int32) + 1
    values = np.asarray(distinct)
    if values.dtype.kind in "iuf":
        return Cells(NumberTexts(values), codes)
    cells = Coder().cells([None, *distinct.tolist()])
    return Cells(cells.texts, cells.codes[codes])
