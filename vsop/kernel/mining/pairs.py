"""Masks, arrays of keys with values, and a radix sort of those. None of it needs the GIL."""

from __future__ import annotations

from typing import Any

import cython

if cython.compiled:
    from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
else:
    from vsop.kernel.mining._declared import BIT_MODULUS as BIT_MODULUS
    from vsop.kernel.mining._declared import MASK_BITS as MASK_BITS
    from vsop.kernel.mining._declared import Pair
    from vsop.kernel.store.buffers import Buffer

# The lower half of every group of bits.
OF_TWOS = cython.declare(cython.longlong, 0x1555555555555555)
OF_FOURS = cython.declare(cython.longlong, 0x3333333333333333)
OF_BYTES = cython.declare(cython.longlong, 0x0F0F0F0F0F0F0F0F)


class Pairs(Buffer):
    """Pairs."""

    def __init__(self, size: int = 0) -> None:
        Buffer.__init__(self, size, 16)

    def point_at(self, memory: Any) -> int:
        """Sets `data`."""
        if cython.compiled:
            self.data = cython.cast(cython.pointer[Pair], PyMemoryView_GET_BUFFER(memory).buf)
        else:
            self.data = (Pair * (len(memory) // 16)).from_buffer(memory)
        return 0


def bit_count(mask: cython.longlong) -> int:
    """How many bits are set: summed in twos, in fours, in bytes, and then across the bytes."""
    mask -= (mask >> 1) & OF_TWOS
    mask = (mask & OF_FOURS) + ((mask >> 2) & OF_FOURS)
    mask = (mask + (mask >> 4)) & OF_BYTES
    return mask % 255


def highest_bit(mask: cython.longlong) -> int:
    """The greatest power of two in a positive number."""
    mask |= mask >> 1
    mask |= mask >> 2
    mask |= mask >> 4
    mask |= mask >> 8
    mask |= mask >> 16
    mask |= mask >> 32
    return mask - (mask >> 1)


def sort_pairs(
    pairs: Pairs,
    spare: Pairs,
    start: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    bits: cython.longlong,
) -> None:
    """Sorts by some `bits` of the keys, the highest digit first. `spare` has room up to `end`."""
    if end - start <= 24:
        _insertion_sort(pairs, start, end, bits)
        return
    data: cython.pointer[Pair] = pairs.data
    differing: cython.longlong = 0
    at: cython.Py_ssize_t
    falls: cython.bint = False
    for at in range(start + 1, end):
        differing |= data[at].key ^ data[start].key
        falls |= (data[at].key & bits) < (data[at - 1].key & bits)
    if not falls:
        return
    differing &= bits
    # The digit starts at the highest bit that differs, and few pairs get a short one.
    digits: cython.int = 256 if end - start > 256 else 32
    shift: cython.int = 0
    while (differing >> shift) >= digits:
        shift += 1
    digit_bits: cython.longlong = (differing >> shift) & (digits - 1)
    ends = cython.declare(cython.Py_ssize_t[257])  # type: ignore[misc, valid-type]
    digit: cython.int
    for digit in range(digits + 1):
        ends[digit] = 0
    for at in range(start, end):
        ends[((data[at].key >> shift) & digit_bits) + 1] += 1
        spare.data[at] = data[at]
    ends[0] = start
    for digit in range(digits):
        ends[digit + 1] += ends[digit]
    for at in range(start, end):
        digit = (spare.data[at].key >> shift) & digit_bits
        data[ends[digit]] = spare.data[at]
        ends[digit] += 1
    for digit in range(digits if shift else 0):
        if ends[digit] - start > 1:
            sort_pairs(pairs, spare, start, ends[digit], bits)
        start = ends[digit]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _insertion_sort(
    pairs: Pairs, start: cython.Py_ssize_t, end: cython.Py_ssize_t, bits: cython.longlong
) -> cython.void:
    data: cython.pointer[Pair] = pairs.data
    at: cython.Py_ssize_t
    for at in range(start + 1, end):
        key: cython.longlong = data[at].key
        value: cython.longlong = data[at].value
        place: cython.Py_ssize_t = at
        while place > start and (data[place - 1].key & bits) > (key & bits):
            data[place] = data[place - 1]
            place -= 1
        data[place].key, data[place].value = key, value
