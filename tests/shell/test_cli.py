import subprocess
import sys

import pytest

from vsop import __version__
from vsop.kernel.store.store import COMPILED
from vsop.shell.cli import main

VSOP = [sys.executable, "-m", "vsop"]
POSIX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and limits")
PAIRS = range(1, 41)
EXPLOSION = (
    f"symbol {' '.join(f'{letter}{i}' for letter in 'ab' for i in PAIRS)}\n"
    f"F = {''.join(f'(a{i} + b{i})' for i in PAIRS)}"
)


def shell(command):
    script = command.replace("vsop", f'"{sys.executable}" -m vsop', 1)
    return subprocess.run(["bash", "-c", script], capture_output=True, text=True)


def test_version(capsys):
    assert main(["--version"]) == 0
    assert COMPILED
    assert capsys.readouterr().out == f"vsop {__version__} (compiled kernel)\n"


def test_a_file_and_texts_share_one_workspace(tmp_path, capsys):
    (tmp_path / "s.vsop").write_text("symbol a b\nF = a + b\n")
    assert main([str(tmp_path / "s.vsop"), "-e", "G = F F", "-e", "-G"]) == 0
    assert capsys.readouterr().out == " - 2 a b - a - b\n"


def test_a_script_stops_at_its_first_error_and_keeps_its_output():
    done = subprocess.run(
        VSOP, input="print 1\nprint 2 +* 3\nprint 4\n", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (1, " 1\n")
    assert done.stderr.splitlines()[:3] == [
        "<stdin>:2: error: unexpected *",
        "  print 2 +* 3",
        "           ^",
    ]


@pytest.mark.parametrize("arguments", [["--max-memory", "lots"], ["--format", "xml"], ["a", "b"]])
def test_bad_usage(arguments):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2


@pytest.mark.parametrize(
    ("limit", "words", "option"),
    [("-5000", "5,000 nodes", "-MAXNODES"), ("--max-memory=8M", "8 MB", "--max-memory")],
)
def test_limits(limit, words, option, capsys):
    assert main([limit, "-e", EXPLOSION]) == 1
    error = capsys.readouterr().err
    assert words in error and f"raise {option}" in error


def test_a_missing_script(capsys):
    assert main(["absent.vsop"]) == 1
    assert "cannot read absent.vsop" in capsys.readouterr().err


def test_pure_algebra_loads_nothing_heavy():
    script = "import sys; from vsop.shell.cli import main; main(['-e', '1']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "vsop.language.syntax.parser" in loaded
    assert not {"numpy", "torch", "rich", "prompt_toolkit", "hrm", "duckdb"} & set(loaded)


@POSIX
def test_a_closed_pipe_is_no_error_to_read():
    factors = "".join(f"(1 + x{i})" for i in range(20))
    done = shell(f"vsop -e 'print {factors}' | head -1")
    assert done.stdout.startswith(" x0 x1")
    assert done.stderr == ""


@POSIX
def test_a_full_disk():
    done = shell("vsop -e 1 > /dev/full")
    assert (done.returncode, done.stderr) == (1, "error: No space left on device\n")


@POSIX
@pytest.mark.parametrize(
    ("script", "words"),
    [
        (EXPLOSION, "memory"),
        ("N = 3; for I in 1..99 do N = N N end", "past the limit"),
        ("print " + "(" * 10**6, "nest deeper"),
        ("print " + "9" * 10**7, "past the limit"),
        ("symbol " + " ".join(f"x{i}" for i in range(10**6 + 1)), "1,000,000 symbols"),
    ],
    ids=["nodes", "weight", "nesting", "literal", "symbols"],
)
def test_limits_hold_in_little_address_space(script, words, tmp_path):
    (tmp_path / "script").write_text(script)
    done = shell(f"ulimit -v 400000; vsop {tmp_path}/script")
    assert done.returncode == 1
    assert words in done.stderr
    assert "Traceback" not in done.stderr


@POSIX
def test_ctrl_c_ends_a_script():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*VSOP, "--max-memory=4G"], text=True, **pipes) as process:
        print("print 1", EXPLOSION, sep="\n", file=process.stdin, flush=True)
        assert process.stdout.readline() == " 1\n"
        process.send_signal(2)
        assert (process.wait(), process.stderr.read()) == (130, "interrupted\n")


@POSIX
@pytest.mark.parametrize("command", ["vsop <&-", "vsop -e 1 >&-", "vsop -e a 2>&-"])
def test_a_closed_stream(command):
    done = shell(command)
    assert (done.returncode, done.stderr) == (0, "")
    assert "note" not in done.stdout


@pytest.mark.parametrize(
    ("fault", "words"), [(KeyError(7), "a fault in vsop"), (MemoryError(), "no more memory")]
)
def test_a_fault_of_ours_shows_no_traceback(fault, words, monkeypatch, capsys):
    def fail(*_):
        raise fault

    monkeypatch.setattr("vsop.shell.calculator.Calculator.execute", fail)
    assert main(["-e", "1"]) == 1
    assert words in capsys.readouterr().err


def test_set(capsys):
    assert main(["-e", 'print "${Day}"', "--set", "Day=2024-01-31=x"]) == 0
    assert capsys.readouterr().out == "2024-01-31=x\n"
    for setting in ("Day", "2x=1"):
        with pytest.raises(SystemExit, match="2"):
            main(["--set", setting])
