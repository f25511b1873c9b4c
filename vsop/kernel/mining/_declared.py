"""The structs and constants of the miner's `.pxd` files, for the uncompiled kernel and for mypy."""

import ctypes
from enum import IntEnum

END = -1  # of a row's items; also an item that is left out
PERFECT = -1  # in place of the support, or of the patterns, of an item that every row holds
UNKNOWN = -1  # patterns that have yet to be mined
MASK_BITS = 62  # so that no arithmetic on a mask overflows
BIT_MODULUS = 67  # a mask's bits all leave different remainders, which index tables by bit


class Pair(ctypes.Structure):
    """Two numbers, such as a row's items and its weight."""

    _fields_ = (("key", ctypes.c_longlong), ("value", ctypes.c_longlong))
    key: int
    value: int


class Wanted(IntEnum):
    """Which of the frequent patterns are wanted."""

    ALL = 0
    CLOSED = 1  # those inside no other of equal support
    MAXIMAL = 2  # those inside no other
