import gzip

import pytest

from vsop.data import files
from vsop.data.files import decode, read_bytes
from vsop.errors import VsopError


def read_text(path, encoding=None):
    return decode(read_bytes(path), path, encoding)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("old")
    return path


@pytest.mark.parametrize("text", ["", "a,b\r\n", "café;thé;€ 5\n", "é", "±\0°,©®\n", "º,ª,Ã"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_usual_encodings_need_no_name(old, text, encoding, pack):
    old.write_bytes(pack(text.encode(encoding)))
    assert read_text(old) == text


def test_named_encoding(old):
    old.write_bytes("a\n牛乳".encode("shift_jis"))
    assert read_text(old, "shift_jis") == "a\n牛乳"
    with pytest.raises(VsopError, match=r"line 2 of .* is not utf-8"):
        read_text(old, "utf-8")
    for name in ("klingon", "undefined"):
        with pytest.raises(VsopError, match=f"no encoding named {name}"):
            read_text(old, name)


def test_a_tilde_is_the_home_folder(old, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(old.parent))
    assert read_text("~/old.csv") == "old"


def test_unreadable_files(old):
    with pytest.raises(VsopError, match=r"did you mean old\.csv"):
        read_text(old.with_name("odl.csv"))
    with pytest.raises(VsopError, match="cannot read"):
        read_text(old.parent)
    old.write_bytes(gzip.compress(b"abc" * 100)[:-9])
    with pytest.raises(VsopError, match="damaged gzip"):
        read_text(old)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_size_limit_counts_unpacked_bytes(old, monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(files, "_CHUNK_BYTES", 300)
    old.write_bytes(pack(b"a" * 1000))
    assert read_text(old) == "a" * 1000
    old.write_bytes(pack(b"a" * 1001))
    with pytest.raises(VsopError, match="the limit for one file"):
        read_text(old)
