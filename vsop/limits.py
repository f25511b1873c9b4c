"""The stated limits. Each is set above real use, and input past it is refused."""

import os
import sys
from functools import cache

MAX_SYMBOLS = 1_000_000
MAX_WEIGHT_BITS = 1 << 20
MAX_EXPONENT = MAX_WEIGHT_BITS
MAX_DECIMAL_DIGITS = 100
MAX_CLAUSE_DIGITS = 300
MAX_NESTING = 2_000
MAX_SOURCE_DEPTH = 32
MAX_UNPACKED_NODES = 50_000_000  # to put the digits of a value back in leaves
MAX_CALL_DEPTH = 2_000
MAX_REGISTERS = 1_000_000
MAX_LOOP_ROUNDS = 10_000_000
MAX_FILE_BYTES = 2 << 30  # unpacked
MAX_WORKSPACE_HEADER_BYTES = 1 << 28
MAX_ANSWERS = 5_000_000  # rows of one recommend or advise
MAX_ANSWER_ITEMS = 200_000_000
MAX_ADVICE_TRIALS = 100_000_000  # moves that advise tries for one record
MAX_FITTED_TERMS = 25_000_000  # of each class, for advise
MAX_LISTED_TERMS = 100_000_000
MAX_PATTERN_ROWS = 5_000_000  # of one table of patterns or rules
MAX_RULE_PATTERNS = 50_000_000  # that rules are drawn from
MAX_CONTRAST_RECORDS = (1 << 31) - 1  # of each class
MAX_MINED_ITEMS = 1_000_000_000  # in all the distinct records that contrast lists
MAX_LISTED_PAIRS = 25_000_000  # of /imply and /coimply
MAX_RANKED_TERMS = 10_000_000
MAX_FRONTIER = 120  # vertices with edges on both sides of one place in the edge order
MAX_DRAWN_NODES = 400
MAX_DRAWN_DIGITS = 64
MAX_TERMINAL_NODES = 60
MAX_TERMINAL_COLUMNS = 120
MAX_BDD_NODES = 500_000
MAX_EXPLAINED_NODES = 120
MAX_EXPLAINED_STEPS = 2_000
MAX_BROWSER_MEMORY = 512 << 20
MAX_BROWSER_TEXT = 200_000  # characters that one input shows
ANSWER_SECONDS = 10  # for marking one answer to homework
ANSWER_MEMORY = 1 << 30


@cache
def default_memory() -> int:
    """Three quarters of the machine's memory, or of what a container, job or service may use."""
    if sys.platform == "win32":
        import psutil

        return psutil.virtual_memory().total * 3 // 4
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([total, *cgroup_limits()]) * 3 // 4


def cgroup_limits(root: str = "") -> list[int]:
    """The memory limits of this process's control groups, and of all groups above them."""
    limits = []
    for line in _text(f"{root}/proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:  # version 2 has one tree for all controllers
            tree, files = "", ["memory.max", "memory.high"]
        elif "memory" in controllers.split(","):
            tree, files = f"/{controllers}", ["memory.limit_in_bytes"]
        else:
            continue
        # A container sees its own group at the top of the tree, whatever the path says.
        parts = group.rstrip("/").split("/")
        for depth in range(1, len(parts) + 1):
            folder = f"{root}/sys/fs/cgroup{tree}{'/'.join(parts[:depth])}"
            texts = [_text(f"{folder}/{file}").strip() for file in files]
            limits += [int(text) for text in texts if text.isdigit()]  # or it is "max"
    return limits


def _text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
