"""Any script gives a result or a clear error. VSOP_FUZZ_ROUNDS asks for a longer run."""

import os
import random
import re

from vsop import Calculator, Universe, VsopError
from vsop.language.lexer import keywords
from vsop.language.registry import COMMANDS, METHODS, SWITCHES
from vsop.shell.diagnostics import error_text

ROUNDS = int(os.environ.get("VSOP_FUZZ_ROUNDS", "1500"))
SLOW = re.compile(r"train_hrm|evaluate|learn|source|plot")
SEEDS = [
    *(entry.example for table in (COMMANDS, METHODS, SWITCHES) for entry in table.values()),
    "symbol [a b(1.5)] c(-2); F = {{a, c}: 2, {b}}; F where cost < 1 and size >= (1)",
    "for I in 1..3 do if I > 1 do x[I, 2] else assert 'q' != 0 end end",
    "F = a ? b : c; time print F @ F % 2 | -F; _",
]
PIECES = [
    *keywords(),
    *(f".{name}" for name in METHODS),
    *(f"/{name}" for name in SWITCHES),
    *"()[]{}+-*/%@&|^<>=?:,;.'\"\\#_\n\0\x1bé",
    *("F", "a", "0", "1", "-1", "2.5", "50%", "1e99", "9" * 30, '""', '"f.csv"', "'x'", "..", "=="),
]


def mutated(rng, script):
    pieces = re.findall(r'"[^"]*"|\w+|\s+|.', script)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(pieces) + 1)
        piece = rng.choice(sorted(PIECES)) + rng.choice(["", " "])
        pieces[place : place + rng.randint(0, 2)] = rng.choice([[], [piece], [" " + piece]])
    return "".join(pieces)


def test_mutated_scripts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(0)
    seeds = [seed for seed in SEEDS if seed and not SLOW.search(seed)]
    refused = 0
    for _ in range(ROUNDS):
        script = mutated(rng, rng.choice(seeds))
        if SLOW.search(script):
            continue
        calculator = Calculator(Universe(max_memory=1 << 24))
        try:
            calculator.run(script)
        except VsopError as error:
            refused += 1
            assert "^" in error_text(error), script
            assert "\x1b" not in error_text(error), script
        except Exception as error:
            error.add_note(f"script: {script!r}")
            raise
        calculator.universe.audit()
    assert 0 < refused < ROUNDS
