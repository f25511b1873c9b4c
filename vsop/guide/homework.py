"""`vsop --check`: marks answers against a lesson, each in a process of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from vsop.errors import VsopError
from vsop.guide.exam import Exam
from vsop.guide.lesson import read_lesson
from vsop.limits import ANSWER_MEMORY, ANSWER_SECONDS
from vsop.results.table import Table

_SITTING = "import sys; from vsop.guide.exam import sit; sit(*sys.argv[1:])"
_LONGEST_TIME = 1_000_000
_LONGEST_REMARK = 300


def check_homework(
    lesson: str | os.PathLike[str],
    answers: Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    max_time: float = ANSWER_SECONDS,
    max_memory: int = ANSWER_MEMORY,
    *,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Table:
    """One row for each answer and exercise: `file exercise passed remark`.

    An answer starts from the lesson's symbols and given registers, and sets the registers that the
    solutions set. It can write no file, and read only those that the lesson reads.

    Args:
        lesson: The homework, with its solutions.
        answers: Scripts, or folders that are searched for `.vsop` files.
        max_time: Seconds for each answer.
        max_memory: Bytes for each answer.
        progress: Is told how many answers have been marked, and how many there are.
    """
    if not 0 < max_time <= _LONGEST_TIME:
        raise VsopError(f"the time for an answer must be above 0, and at most {_LONGEST_TIME:,} s")
    lesson = os.fspath(lesson)
    files = list(_files([answers] if isinstance(answers, str | os.PathLike) else answers))
    exam = Exam(read_lesson(lesson), max_memory)  # so that a faulty lesson fails no student
    rows: list[tuple[str, int, bool, str]] = []
    # One at a time: side by side, a runaway answer would use up another's seconds.
    for done, file in enumerate(files, 1):
        faults, errors = _sit(lesson, file, max_time, max_memory)
        for number, solved in exam.exercises.items():
            register = solved.step.register
            fault = faults.get(register, f"{register} is not set")
            error = errors.get(register) or errors.get("")
            remark = f"{fault}; {error}" if fault and error else fault
            rows.append((file, number, not fault, remark[:_LONGEST_REMARK]))
        progress(done, len(files))
    notes = [f"exercise {n} is not marked: its solution sets no register" for n in exam.unmarked]
    return Table(("file", "exercise", "passed", "remark"), rows, notes=notes)


def _files(answers: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    for answer in answers:
        name = os.fspath(answer)
        if not os.path.lexists(name):
            raise VsopError(f"there is no file or folder {name}")
        if not os.path.isdir(name):
            yield name
        elif found := [path for path in Path(name).rglob("*") if path.suffix.lower() == ".vsop"]:
            yield from map(str, sorted(found))
        else:
            raise VsopError(f"the folder {name} holds no .vsop file")


def _sit(lesson: str, file: str, seconds: float, memory: int) -> tuple[dict[str, str], ...]:
    """By register: the fault of its last value, and the error met on its line, or else under ""."""
    if os.path.islink(file):
        return {}, {"": "the file is a link, which could lead to another's work"}
    command = [sys.executable, "-P", "-c", _SITTING, lesson, file, str(seconds), str(memory)]
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
        env=os.environ | {"OMP_NUM_THREADS": "1"},  # each thread would count against the memory
    )
    reports: dict[str, dict[str, str]] = {"fault": {}, "error": {}}
    for line in done.stdout.split(b"\n")[:-1]:
        kind, register, text = json.loads(line)
        reports[kind][register] = text
    if b"Timeout (" in done.stderr:
        reports["error"][""] = f"stopped at the time limit of {seconds:g} s"
    elif done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        reports["error"][""] = f"the run broke off: {cause or f'status {done.returncode}'}"
    return reports["fault"], reports["error"]
