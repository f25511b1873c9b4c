import errno
import os
import signal
import subprocess
import sys
from contextlib import nullcontext

import pytest

from vsop import Calculator, VsopError
from vsop.results.writing import atomic_write, protect

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("old")
    return path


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
        "import os, sys\nfrom vsop.results.writing import atomic_write\nprint('before')\n"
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


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_that_ends_the_process_leaves_no_draft(old, name):
    ended = run_writer(old, f"import signal; signal.raise_signal(signal.{name})")
    assert ended.returncode == -getattr(signal, name)
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


@posix
@pytest.mark.parametrize("name", ["old.csv", "new.csv"])
def test_a_private_file_is_for_its_owner_from_its_first_byte(old, name):
    old.chmod(0o644)
    with atomic_write(old.with_name(name), private=True) as temporary:
        assert temporary.parent.stat().st_mode & 0o077 == 0
        temporary.write_text("rows")
    assert old.with_name(name).stat().st_mode & 0o777 == 0o600


WRITERS = {
    "workspace": 'save "f.csv"',
    "export": 'print /export "f.csv" F',
    "export with names": 'print /exports "f.csv" F',
    "table": 'best 1 from F into "f.csv"',
}


@pytest.mark.parametrize("first", WRITERS)
@pytest.mark.parametrize("second", WRITERS)
def test_a_file_is_only_replaced_by_one_of_its_kind(first, second, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Calculator().run(f"F = a + b; {WRITERS[first]}")
    before = (tmp_path / "f.csv").read_bytes()
    same_kind = first.split()[0] == second.split()[0]
    with nullcontext() if same_kind else pytest.raises(VsopError, match="will not be replaced"):
        Calculator().run(f"F = 3 c; {WRITERS[second]}")
    assert [path.read_bytes() == before for path in tmp_path.iterdir()] == [not same_kind]
