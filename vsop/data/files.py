"""Reading whole files within a size limit."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from vsop.errors import VsopError, suggestion
from vsop.limits import MAX_FILE_BYTES
from vsop.results.writing import check_name

_CHUNK_BYTES = 32 << 20  # unpacked at a time, so that Ctrl-C is heard; a plain file reads faster
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]  # in order of trust; UTF-16 needs its byte order mark

BAD_BYTE = "\uffff"
"""Stands for bytes that are not text. Unicode keeps this code free of any character."""
_MARKING = "vsop.mark"
codecs.register_error(_MARKING, lambda error: (BAD_BYTE, cast(UnicodeDecodeError, error).end))


def check_size(path: str | Path, size: int) -> None:
    """Refuse a file whose content, unpacked, takes `size` bytes, if that is past the limit."""
    if size > MAX_FILE_BYTES:
        raise VsopError(
            f"{path} holds more than {MAX_FILE_BYTES / 2**30:g} GiB, the limit for one file",
            "split it, load the parts and add them",
        )


@contextmanager
def reading(path: str | Path) -> Iterator[BufferedIOBase]:
    """Open a file for reading bytes. A failure to open or read it is a `VsopError`."""
    check_name(path)
    try:
        with Path(os.path.expanduser(path)).open("rb") as stream:
            yield stream
    except FileNotFoundError:
        folder = Path(os.path.expanduser(path)).parent
        neighbours = (entry.name for entry in folder.glob("*"))
        raise VsopError(
            f"there is no file {path}", suggestion(Path(path).name, neighbours)
        ) from None
    except OSError as error:
        raise VsopError(f"cannot read {path}: {error.strerror or error}") from None


def read_bytes(path: str | Path) -> bytes:
    """The content of a file, unpacked if it is gzip, and no more than `MAX_FILE_BYTES`."""
    with reading(path) as stream:
        check_size(path, size := os.fstat(stream.fileno()).st_size)
        content = _read_all(path, stream, min(size + (1 << 16), 8 * _CHUNK_BYTES))
    return _unpack(path, content) if content.startswith(b"\x1f\x8b") else content


def _read_all(path: str | Path, stream: BufferedIOBase, step: int) -> bytes:
    chunks: list[bytes] = []
    size = 0
    while chunk := stream.read(step):
        chunks.append(chunk)
        check_size(path, size := size + len(chunk))
    return b"".join(chunks)


def _unpack(path: str | Path, packed: bytes) -> bytes:
    import gzip
    import io
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as stream:
            content = stream.read(_CHUNK_BYTES)
            if len(content) < _CHUNK_BYTES:
                check_size(path, len(content))
                return content
            # Measure before keeping, so that refusing a huge file takes no memory.
            check_size(path, stream.seek(MAX_FILE_BYTES + 1))
            stream.seek(0)
            return _read_all(path, stream, _CHUNK_BYTES)
    except (OSError, EOFError, zlib.error) as error:
        raise VsopError(f"{path} is a damaged gzip file: {error}") from None


def decode(
    content: bytes, path: str | Path, encoding: str | None = None, mark_bad: bool = False
) -> str:
    """The text of `path`: UTF-8, UTF-16, cp1252 or the encoding named. Line ends are left alone.

    Bytes that are not text are an error, or else, with `mark_bad`, become `BAD_BYTE`.
    """
    hint = 'name its encoding, as in encoding "cp1252" or encoding "shift_jis"'
    if encoding is None:
        from charset_normalizer import from_bytes

        # Data is not prose, so no reading is ruled out for looking odd.
        matches = from_bytes(
            content, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False
        )
        best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        # Nearly any bytes pass for cp1252, which would garble the sound part of damaged UTF-8.
        if best and (best.encoding != "cp1252" or content.decode(errors="ignore").isascii()):
            return str(best)
    try:
        text = content.decode(encoding or "utf-8", _MARKING if mark_bad else "strict")
    except UnicodeDecodeError as error:
        line = len((content[: error.start] + b".").splitlines())
        raise VsopError(
            f"line {line} of {path} is not {encoding or 'UTF-8'} text",
            f"mend it, or add skip_bad to load the rest; or {hint}",
        ) from None
    except LookupError, ValueError:
        raise VsopError(f"there is no encoding named {encoding}", hint) from None
    return text.removeprefix("\ufeff")
