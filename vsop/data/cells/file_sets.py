"""The files that a name, a pattern or a folder stands for."""

import glob
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from vsop.data.wording import listed
from vsop.errors import VsopError

_DATA_SUFFIXES = {
    *("", ".csv", ".tsv", ".txt", ".dat", ".data", ".basket", ".json", ".jsonl", ".ndjson"),
    *(".parquet", ".pq", ".feather", ".arrow", ".arff", ".xlsx", ".xlsm", ".xls", ".ods"),
}
_ASIDE = (".", "_", "~$")  # hidden files, Spark's _SUCCESS and _temporary, and Excel's locks
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class FilePart(NamedTuple):
    """One file, and the values that folders such as `day=2024-01-31` give its rows."""

    path: str
    partition: dict[str, str]


def suffix_of(path: str) -> str:
    """In lower case, and that of the content if the file is gzipped."""
    return Path(path.lower().removesuffix(".gz")).suffix


def parts_of(path: str) -> tuple[list[FilePart], list[str]]:
    """The files in order of their names, and those in a folder that are no data."""
    whole = os.path.expanduser(path)
    if os.path.isdir(whole):
        root, matches = whole, [whole]
    elif "\0" in path or os.path.lexists(whole) or not re.search(r"[*?[]", path):
        return [FilePart(path, {})], []
    else:
        root = os.path.dirname(re.split(r"[*?[]", whole)[0])
        matches = [m for m in glob.glob(whole, recursive=True) if not _is_aside(m, root)]
    within = {file for match in matches if os.path.isdir(match) for file in _files_in(match)}
    others = {file for file in within if not _is_data(file)}
    if "**" in whole:  # which has gone into the folders itself
        within = others = set()
    files = sorted({*filter(os.path.isfile, matches), *within - others}, key=_natural)
    if not files:
        lack = f"the folder {path} holds no data files" if root == whole else f"no file fits {path}"
        raise VsopError(lack)
    if within and len(suffixes := sorted(set(map(suffix_of, files)))) > 1:
        hint = f'name one kind, as in "{os.path.join(path, "*" + suffixes[-1])}"'
        raise VsopError(f"{path} holds files of several kinds: {listed(suffixes)}", hint)
    return [FilePart(file, _partition(file, root)) for file in files], sorted(others)


def _files_in(folder: str) -> list[str]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_ASIDE)]
        found += [os.path.join(parent, name) for name in names if not name.startswith(_ASIDE)]
    return found


def _is_aside(path: str, root: str) -> bool:
    return any(name.startswith(_ASIDE) for name in Path(os.path.relpath(path, root or ".")).parts)


def _is_data(path: str) -> bool:
    is_about = Path(path).name.lower().startswith(("readme", "license", "licence"))
    return suffix_of(path) in _DATA_SUFFIXES and not is_about


def _natural(path: str) -> list[tuple[int, str]]:
    """So that `day2` comes before `day10`."""
    return [(len(run) if run.isdecimal() else 0, run) for run in re.split(r"(\d+)", path)]


def _partition(path: str, root: str) -> dict[str, str]:
    folders = Path(os.path.relpath(path, root or ".")).parent.parts
    pairs = (name.split("=", 1) for name in folders if "=" in name)
    return {unquote(key): "" if value == _NO_PARTITION else unquote(value) for key, value in pairs}
