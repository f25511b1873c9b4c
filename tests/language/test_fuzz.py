"""Any script gives a result or a clear error. VSOP_FUZZ_ROUNDS asks for a longer run."""

import os
import random
import re

import pytest

from vsop import Calculator, Universe, VsopError
from vsop.language.registry import COMMANDS, METHODS, SWITCHES
from vsop.language.run import control
from vsop.language.syntax.words import keywords
from vsop.shell.diagnostics import error_text

ROUNDS = int(os.environ.get("VSOP_FUZZ_ROUNDS", "1500"))
# These load PyTorch or Graphviz, or run lessons: only a longer run has the time.
SLOW = re.compile(r"train_hrm|evaluate|learn|plot" if ROUNDS < 5000 else "learn")
ROWS = [
    f"{n % 4},2025-01-{n // 3 + 10},{'abcde'[n * n % 7 % 5]},{n}.5,{'yn'[n // 3 % 2]},a w{n % 3}"
    for n in range(48)
]
FILES = {"f.csv": "\n".join(["user,day,item,price,ok,note", *ROWS]), "s.vsop": "G = a + 1\n"}
# What a clause is given, by its word or else by its placeholder.
ARGUMENTS = {
    "item": '"item"',
    "user": '"user"',
    "basket": '"day"',
    "time": '"day"',
    "price": '"price"',
    "class": '"ok"',
    "column": '"note"',
    "want": '"y"',
    "against": '"n"',
    "only": '"user" "1"',
    "separator": '","',
    "decimal": '"."',
    "encoding": '"utf-8"',
    "dates": '"%Y-%m-%d"',
    "into": '"out.json"',
    "device": "cpu",
    "alpha": "5%",
    "each": "0.5",
    "order": '"ok" "n" "y"',
    "effort": '"note" 2',
    "joining": "1 4",
    "to": "3",
    "target": "75%",
    "numbers": '"price"',
    "G": "Grid",
    "confidence": "50%",
    "NAME": "top",
    "FILE": '"f.csv"',
    "COLUMN": '"note"',
    "F": "C_alpha",
    "D": "a c",
    "EXPRESSION": "(a + b) (a + c)",
    "ITEMS": "a",
    "X": "0.5",
    "VALUE": '"x"',
    "TEXT": '"x"',
}
CLASSES = "symbol a(1) b(2) c(0.5) d(1); C_alpha = 40 a b + 30 b c + a; C_beta = 30 a d + 40 c d\n"
ORDERS = 'load orders "f.csv" item "item" user "user" time "day"\n'
USUAL = {"load orders": ("item", "basket"), "load text": ("column",)}
PICTURES = {"plot": "out.dot", "explain": "out.txt", "explain recommend": "out.html"}
PICTURES["explain best"] = "out.txt"
# Of other clauses, or of f.csv.
RIVALS = {"sheet", "query", "no_header", "maximal", "over", "for", "toward", "against"}
PAIRED = {"class": "want", "want": "class", "against": "class want", "user": "time"}


def spelt(clause):
    placeholder = clause.kind.placeholder.split(" ")[0].strip('"')
    usual = ARGUMENTS.get(placeholder, "2") if placeholder else ""
    choices = [choice for choice in clause.kind.choices if choice != "all"]
    literal = ARGUMENTS.get(clause.word) if clause.kind.literal else None
    return f"{clause.word} {literal or next(iter(choices), usual)}".strip()


def use(command, *words):
    """A script that gives a command these clauses, and what else it needs."""
    paired = [other for word in words for other in PAIRED.get(word, "").split()]
    wanted = {*words, *paired, *USUAL.get(command.name.removeprefix("explain "), ())}
    clauses = [c for c in command.clauses.values() if c.required or c.word in wanted]
    needed = command.operand and (command.operand.required or command.name == "best")
    line = " ".join([command.name, *map(spelt, [command.operand] * bool(needed) + clauses)])
    if command.name in ("train_hrm", "evaluate"):
        if wanted & COMMANDS["load orders"].clauses.keys():
            rest = [command.clauses[w] for w in ("item", "user", "time") if w not in wanted]
            line = " ".join([line.replace(" ", ' "f.csv" ', 1), *map(spelt, rest)])
        return ORDERS + line + " epochs 1" * ("epochs" not in words)
    line = line.replace("out.json", PICTURES.get(command.name, "out.json"))
    line = "Grid = grid 2 by 2\n" * ("Grid" in line) + line
    trained = command.name.endswith("predict") or "for" in words
    return CLASSES + (ORDERS + "train_hrm model top\n") * trained + line


SEEDS = [
    *(
        entry.example
        for table in (COMMANDS, METHODS, SWITCHES)
        for entry in table.values()
        if "examples/" not in entry.example
    ),
    *(use(command, word) for command in COMMANDS.values() for word in command.clauses),
    *(use(command, *command.clauses.keys() - RIVALS) for command in COMMANDS.values()),
    'load table "f.csv" class "ok" want "y"; D = row 2; recommend D add 2 del 2 keep "day"',
    ORDERS + "last 1",
    'source s.vsop; autoexport "g.txt" G; G = 2 G; print Import("g.txt")',
    "symbol [a b(1.5)] c(-2); F = {{a, c}: 2, {b}}; F where cost < 1 and size >= (1)",
    "for I in 1..3 do if I > 1 do x[I, 2] else assert 'q' != 0 end end",
    "def G(F, K) do if K < 1 or not F do return F end; return G(F (1 + x[K]), K - 1) end; G(a, 3)",
    "N = 0; while N < 5 and 1 do N = N + 1; if N == 2 do continue elif N > 3 do break end end",
    'F = a + 2 b; for T in F do R[T, 1] = F.Weight(T) ** 2; print "${X}", R[T, 1] end; vars',
    'def Top(F) do return best 1 from F by sum(F) end; save "w.vsopz"; restore "w.vsopz"; Top(a)',
    "F = a ? b : c; time print F @ F % 2 | -F; F; _",
]
NUMBERS = ["0", "1", "-1", "2.5", "50%", "0%", "1e99", "1e-99", "9" * 10, "9" * 30, "9" * 299]
PIECES = [
    *sorted(keywords()),
    *NUMBERS,
    *(f".{name}" for name in METHODS),
    *(f"/{name}" for name in SWITCHES),
    *"()[]{}+-*/%@&|^<>=?:,;.'\"\\#_\n\0\x1bé",
    *("F", "a", '""', '"f.csv"', "'x'", "..", "==", "**", "G(", "R[1]", '"${X}"'),
]


def mutated(rng, script):
    """Some pieces changed, most often in the last line: those before it only prepare."""
    start = script.rfind("\n") + 1 if rng.random() < 0.8 else 0
    pieces = re.findall(r'"[^"]*"|\d+\.\d+|\w+|\s+|.', script[start:])
    numbers = [place for place, piece in enumerate(pieces) if piece[0].isdigit()]
    if numbers and rng.random() < 0.3:
        pieces[rng.choice(numbers)] = rng.choice(NUMBERS)
        return script[:start] + "".join(pieces)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(pieces) + 1)
        piece = rng.choice(PIECES) + rng.choice(["", " "])
        pieces[place : place + rng.randint(0, 2)] = rng.choice([[], [piece], [" " + piece]])
    return script[:start] + "".join(pieces)


@pytest.fixture(autouse=True)
def _among_small_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(control, "MAX_LOOP_ROUNDS", 3000)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def refusal(script):
    """Runs a script, and gives its error if it has one."""
    calculator = Calculator(Universe(max_memory=1 << 24))
    calculator.set("X", "f")
    text = ""
    try:
        calculator.run(script)
    except VsopError as error:
        text = error_text(error)
        assert "^" in text, script
        assert "\x1b" not in text, script
    except Exception as error:
        error.add_note(f"script: {script!r}")
        raise
    calculator.universe.audit()
    return text


def test_most_seeds_run_to_their_end():
    errors = [refusal(seed) for seed in SEEDS if not SLOW.search(seed)]
    assert sum(map(bool, errors)) < len(errors) / 5, "\n".join(filter(None, errors))


def test_mutated_scripts():
    rng = random.Random(int(os.environ.get("VSOP_SEED", "0")))
    seeds = [seed for seed in SEEDS if not SLOW.search(seed)]
    scripts = [mutated(rng, rng.choice(seeds)) for _ in range(ROUNDS)]
    # So many epochs are no fault, only a long wait.
    scripts = [s for s in scripts if not SLOW.search(s) and not re.search(r"epochs\W*\d\w", s)]
    refused = sum(bool(refusal(script)) for script in scripts)
    assert 0 < refused < len(scripts)
