"""Model files: a zip archive of one JSON header and NumPy arrays. Nothing is ever unpickled."""

import io
import json
import os
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from hrm.errors import HrmError
from hrm.replacing import replacing

type File = str | os.PathLike[str] | IO[bytes]
type Folders = Mapping[str, dict[str, NDArray[Any]]]

VERSION = 2
_FORMAT = "hrm model"
_HEADER = "model.json"
_FIRST_NAME_AT = 30  # where a zip archive names its first member


def write_model(file: File, header: dict[str, Any], folders: Folders) -> None:
    """Write plain values and folders of named arrays.

    A path is replaced whole or not at all, and only if it held a model. The file is private,
    since it holds the users' purchases.
    """
    if not isinstance(file, str | os.PathLike):
        _write_archive(file, header, folders)
        return
    try:
        if _holds_something_else(Path(file)):
            raise HrmError(f'"{file}" is not a model, so it is not replaced', "choose another name")
        with replacing(Path(file), private=True) as draft, draft.open("wb") as stream:
            _write_archive(stream, header, folders)
    except OSError as error:
        raise HrmError(f'cannot write "{file}": {error.strerror or error}') from error


def _holds_something_else(path: Path) -> bool:
    if not path.is_file():
        return path.exists()
    with path.open("rb") as old:
        opening = old.read(_FIRST_NAME_AT + len(_HEADER))
    # Only the opening is looked at, so that a model that was cut short can still be replaced.
    return bool(opening) and not (opening.startswith(b"PK") and opening.endswith(_HEADER.encode()))


def read_model(file: File | bytes) -> tuple[dict[str, Any], Folders]:
    """The header and the arrays. It takes no more memory than a few times the file's size."""
    if isinstance(file, str | os.PathLike):
        try:
            data = Path(file).read_bytes()
        except OSError as error:
            raise HrmError(f'cannot read "{file}": {error.strerror}') from error
    else:
        data = file if isinstance(file, bytes) else file.read()
    try:
        return _read_archive(data)
    except HrmError:
        raise
    # Zip, JSON and array readers raise a dozen kinds of error on damaged bytes.
    except Exception as error:
        raise HrmError("this is not a model file, or it is damaged") from error


def _write_archive(stream: IO[bytes], header: dict[str, Any], folders: Folders) -> None:
    # ZipInfo's fixed date makes equal models give equal bytes.
    with zipfile.ZipFile(stream, "w") as archive:
        text = json.dumps({"format": _FORMAT, "version": VERSION} | header)
        archive.writestr(zipfile.ZipInfo(_HEADER), text)
        for folder, arrays in folders.items():
            for name, array in sorted(arrays.items()):
                member = zipfile.ZipInfo(f"{folder}/{name}.npy")
                with archive.open(member, "w", force_zip64=True) as out:
                    np.save(out, array, allow_pickle=False)


def _read_archive(data: bytes) -> tuple[dict[str, Any], Folders]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        packed = any(member.compress_type != zipfile.ZIP_STORED for member in members)
        if packed or sum(member.compress_size for member in members) > len(data):
            raise ValueError("members are compressed or overlap")
        header = json.loads(archive.read(_HEADER))
        if header["format"] != _FORMAT or header["version"] < 1:
            raise ValueError("another format")
        if header["version"] > VERSION:
            message = f"the model file has format {header['version']}, from a later release"
            raise HrmError(message, f"this release reads up to format {VERSION}: upgrade it")
        folders: dict[str, dict[str, NDArray[Any]]] = defaultdict(dict)
        for member in members:
            if member.filename != _HEADER:
                folder, name = member.filename.removesuffix(".npy").split("/")
                folders[folder][name] = _read_array(archive.read(member))
    return header, folders


def _read_array(data: bytes) -> NDArray[Any]:
    """Unlike `np.load`, this never allocates the size that a header merely claims."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, by_columns, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "iuf":
        raise ValueError("not an array of numbers")
    flat = np.frombuffer(data, dtype, offset=stream.tell()).astype(dtype.newbyteorder("="))
    return flat.reshape(shape, order="F" if by_columns else "C")
