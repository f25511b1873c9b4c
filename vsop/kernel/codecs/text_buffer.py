"""Collects text as UTF-8, without a Python object for each word."""

from __future__ import annotations

import cython

DIGIT_0 = cython.declare(cython.int, 48)
MOST_DIGITS = cython.declare(cython.int, 19)


class TextBuffer:
    """`size` bytes of text."""

    def __init__(self) -> None:
        self.memory = bytearray(64)
        self.data = self.memory
        self.size = 0

    def reserve(self, more: cython.Py_ssize_t) -> int:
        """Makes room for so many more bytes."""
        if self.size + more > len(self.memory):
            self.memory = self.memory + bytearray(self.size + more)
            self.data = self.memory
        return 0

    def add(self, text: bytes) -> int:
        """Appends some bytes."""
        length: cython.Py_ssize_t = len(text)
        self.reserve(length)
        source: cython.p_const_uchar = text
        target: cython.p_uchar = self.data
        start: cython.Py_ssize_t = self.size
        index: cython.Py_ssize_t
        for index in range(length):
            target[start + index] = source[index]
        self.size += length
        return 0

    def add_number(self, number: cython.longlong, after: cython.uchar) -> int:
        """Appends the decimal digits of a number that is not negative, and one more byte."""
        self.reserve(MOST_DIGITS + 1)
        end: cython.Py_ssize_t = self.size + 1
        rest: cython.ulonglong = number
        while rest >= 10:
            rest //= 10
            end += 1
        target: cython.p_uchar = self.data
        target[end] = after
        rest = number
        index: cython.Py_ssize_t
        for index in range(end - 1, self.size - 1, -1):
            target[index] = DIGIT_0 + rest % 10
            rest //= 10
        self.size = end + 1
        return 0

    def take(self) -> str:
        """The text so far, which is then forgotten."""
        text: str = self.memory[: self.size].decode()
        self.size = 0
        return text
