"""The sheets of several files as one. Columns are matched by name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vsop.data.arrays import Ints, offsets_of
from vsop.data.cells.frame import Frame
from vsop.data.cells.texts import Cells, Texts, joined
from vsop.data.sheet import Sheet
from vsop.data.wording import listed
from vsop.errors import VsopError


def _constant(text: str, length: int) -> Cells:
    return Cells(Texts(["", text]), np.full(length, bool(text), np.int32))


def with_constants(sheet: Sheet, constants: Mapping[str, str]) -> Sheet:
    """With further columns that have one value each, as a partition's folders give them."""
    frame, width = sheet.frame, len(sheet.names)
    added = {name: text for name, text in constants.items() if name not in sheet.names}
    if not added or frame.ragged:
        return sheet
    texts = list(added.values())

    def read(position: int) -> Cells:
        if position < width:
            return frame.read(position)
        return _constant(texts[position - width], frame.length)

    wider = replace(frame, header=[*frame.header, *added], read=read, damage={})
    return Sheet(sheet.path, wider, sheet.report, sheet.kept)


def stacked(path: str, sheets: Sequence[Sheet], are_all_used: bool) -> Sheet:
    """One file's rows after another's. Each must have the columns that give items."""
    sheets = [sheet for sheet in sheets if sheet.frame.length] or sheets[:1]
    first, options = sheets[0], sheets[0].options
    places = [{name.casefold(): at for at, name in enumerate(sheet.names)} for sheet in sheets]
    header: dict[str, str] = {}
    for sheet in sheets:
        for name, written in zip(sheet.names, sheet.frame.header, strict=True):
            header.setdefault(name.casefold(), written and name)
    keys, ignored = list(header), {name.casefold() for name in options.ignore}
    is_ragged = all(sheet.frame.ragged for sheet in sheets)
    needed = set(keys) if are_all_used and not is_ragged else set()
    needed |= header.keys() & {name.casefold() for name in options.named_columns}
    for sheet, own in zip(sheets, places, strict=True):
        if lacking := sorted(needed - ignored - own.keys()) or (
            is_ragged and options.named_columns and list(own) != keys[: len(own)] and keys
        ):
            raise VsopError(
                f"{sheet.path} lacks {listed([header[key] or key for key in lacking])}, "
                "which another of the files has",
                "narrow the pattern, ignore those columns, or add header or no_header",
            )
    starts = offsets_of(np.array([sheet.frame.length for sheet in sheets]))

    def read(position: int) -> Cells:
        key = keys[position]
        return joined(
            [
                sheet.frame.read(own[key]) if key in own else _constant("", sheet.frame.length)
                for sheet, own in zip(sheets, places, strict=True)
            ]
        )

    def place(row: int) -> str:
        part = int(np.searchsorted(starts, row, "right")) - 1
        return f"{sheets[part].frame.place(int(row - starts[part]))} of {sheets[part].path}"

    def ragged() -> tuple[Ints, Cells]:
        parts = [sheet.frame.ragged() for sheet in sheets if sheet.frame.ragged]
        sizes = np.concatenate([np.diff(offsets) for offsets, _ in parts])
        return offsets_of(sizes), joined([cells for _, cells in parts])

    frame = Frame(list(header.values()), int(starts[-1]), read, place, first.frame.index)
    frame.ragged, frame.separator = ragged if is_ragged else None, first.frame.separator
    frame.is_matrix = first.frame.is_matrix
    kept = np.concatenate(
        [sheet.rows + start for sheet, start in zip(sheets, starts, strict=False)]
    )
    return Sheet(path, frame, first.report, None if len(kept) == frame.length else kept)
