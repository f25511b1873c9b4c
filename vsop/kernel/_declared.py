"""The structs and constants of the `.pxd` files, for the uncompiled kernel and for mypy."""

import ctypes
from enum import IntEnum

ZERO, ONE = 0, 1  # the nodes of no terms, and of the empty term alone
LEAF = 0  # the symbol of a leaf, whose weight is `high * 2**31 + low`
BIG = -1  # as a leaf's `low`: the weight is `bigs[high]`


class Node(ctypes.Structure):
    """A branch on `symbol`, or a leaf. `next` chains the unique table."""

    _fields_ = tuple((name, ctypes.c_int) for name in ("symbol", "low", "high", "next"))
    symbol: int
    low: int
    high: int
    next: int


class CacheEntry(ctypes.Structure):
    """One remembered result of the operation named by `tag`."""

    _fields_ = tuple((name, ctypes.c_int) for name in ("tag", "first", "second", "result"))


class Outcome(IntEnum):
    """Of comparing two numbers. A relation is the sum of the outcomes that it accepts."""

    LESS = 1
    EQUAL = 2
    GREATER = 4


class Rule(IntEnum):
    """What to make of two weights, `a` and `b`."""

    ADD = 1
    SUBTRACT = 2
    MULTIPLY = 3
    DIVIDE = 4  # rounded toward zero
    LEAST = 5  # the one of smaller magnitude, `b` on a tie
    UNION = 6  # `a` or `b`, whichever is not zero; if neither is, either
    EXCLUSIVE = 7  # the only one that is not zero
    KEEP = 8  # `a` if `b` is not zero
    DROP = 9  # `a` if `b` is zero
    PRESENT = 10  # 1 if `a` is not zero
    DIGIT = 11  # digit `b` of `a` in base -2
    CARRY = 12  # `a` without its last digit in base -2
    FLOOR = 13  # `a` divided by a positive `b`, rounded down
    COMPARE = 16  # plus a relation: 1 if it holds
    FILTER = 24  # plus a relation: `a` if it holds
