import errno
import gzip
import os
import subprocess
import sys

import pytest

from vsop.errors import VsopError
from vsop.formats import files
from vsop.formats.files import atomic_write, decode, protect, read_bytes

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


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


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(OSError(errno.ENOSPC, "No space left"), VsopError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_failed_write_leaves_only_the_old_file(old, failure, seen):
    with pytest.raises(seen), atomic_write(old) as temporary:
        temporary.write_text("half")
        raise failure
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def run_writer(target, last_line, **options):
    script = (
        "import os, sys\nfrom vsop.formats.files import atomic_write\nprint('before')\n"
        f"with atomic_write(sys.argv[1]) as path:\n path.write_text('new')\n {last_line}"
    )
    return subprocess.run([sys.executable, "-c", script, target], check=False, **options)


def test_kill_leaves_the_old_file(old):
    assert run_writer(old, "os._exit(9)").returncode == 9
    assert old.read_text() == "old"


@posix
def test_standard_output_is_appended_to(old):
    assert run_writer("/dev/stdout", "pass", capture_output=True).stdout == b"before\nnew"
    with old.open("w") as redirected:
        run_writer("/dev/stdout", "pass", stdout=redirected)
    assert old.read_text() == "before\nnew"


@posix
def test_links_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with atomic_write(link) as temporary:
        temporary.write_text("new")
    assert link.is_symlink()
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o640)


def test_refusals(old):
    protect(old)
    for target, cause in [
        (old.parent / ".." / old.parent.name / old.name, "loaded as data"),
        (old.parent, "is a folder"),
        (old.parent / "absent" / "new.csv", "there is no folder"),
    ]:
        with pytest.raises(VsopError, match=cause), atomic_write(target):
            pass
    assert old.read_text() == "old"
