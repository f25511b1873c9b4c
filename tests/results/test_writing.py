import errno
import os
import subprocess
import sys

import pytest

from vsop.errors import VsopError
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
