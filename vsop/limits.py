"""The stated limits. Each is set above real use, and input past it is refused."""

import os
import sys
from functools import cache

MAX_SYMBOLS = 1_000_000
MAX_WEIGHT_BITS = 1 << 20
MAX_DECIMAL_DIGITS = 100
MAX_CLAUSE_DIGITS = 300
MAX_NESTING = 2_000
MAX_SOURCE_DEPTH = 32
MAX_LOOP_ROUNDS = 10_000_000
MAX_FILE_BYTES = 2 << 30  # unpacked
MAX_WORKSPACE_HEADER_BYTES = 1 << 28
MAX_ANSWERS = 5_000_000  # rows of one recommend or advise
MAX_ANSWER_ITEMS = 200_000_000
MAX_FITTED_TERMS = 25_000_000  # of each class, for advise
MAX_LISTED_TERMS = 100_000_000
MAX_PATTERN_ROWS = 5_000_000  # of one table of patterns or rules
MAX_RULE_PATTERNS = 50_000_000  # that rules are drawn from
MAX_LISTED_PAIRS = 25_000_000  # of /imply and /coimply
MAX_RANKED_TERMS = 10_000_000
MAX_DRAWN_NODES = 400
MAX_DRAWN_DIGITS = 64
MAX_TERMINAL_NODES = 60
MAX_TERMINAL_COLUMNS = 120
MAX_BDD_NODES = 500_000
MAX_EXPLAINED_NODES = 120
MAX_EXPLAINED_STEPS = 2_000


@cache
def default_memory() -> int:
    """Three quarters of the memory of the machine, or of the container if that has less."""
    if sys.platform == "win32":
        import psutil

        return psutil.virtual_memory().total * 3 // 4
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    try:
        with open("/sys/fs/cgroup/memory.max", "rb") as limit:
            total = min(total, int(limit.read()))
    except (OSError, ValueError):
        pass  # no container, or its limit reads "max"
    return total * 3 // 4
