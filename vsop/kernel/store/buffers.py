"""Flat arrays whose `data` is a C pointer when compiled, and a checked view when not."""

from __future__ import annotations

import mmap
from typing import Any, Self

import cython

from vsop.errors import MemoryLimitError

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
else:
    from vsop.kernel._declared import CacheEntry as CacheEntry
    from vsop.kernel._declared import Node as Node

HUGE_PAGE = 1 << 21
LEAST_MAPPED = HUGE_PAGE // 8
QUICK_TO_TOUCH = 1 << 25


def allocate(size: int) -> memoryview:
    """Zeroed bytes. Large blocks cost nothing until touched, and use huge pages where they can."""
    if size < LEAST_MAPPED:
        return memoryview(bytearray(size))
    try:
        memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except (OSError, OverflowError):
        raise MemoryLimitError("the system has no more memory to give") from None
    if size >= HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        try:  # noqa: SIM105 - contextlib would slow start-up
            memory.madvise(mmap.MADV_HUGEPAGE)
        except OSError:
            pass  # Linux can be built without huge pages
    return memoryview(memory)


class Buffer:
    """`size` zeroed elements of `width` bytes each. Growing moves `data`."""

    def __init__(self, size: int, width: int) -> None:
        self.width = width
        self.size = size
        self.attach(allocate(size * width))

    @classmethod
    def over(cls, elements: Any) -> Self:
        """The memory of a contiguous array of numbers of the same kind, shared, not copied."""
        buffer: Buffer = cls()  # type: ignore[call-arg]
        view = memoryview(elements)
        formats, kind = ("d", "floats") if cls is Floats else ("ilq", "signed integers")
        if view.itemsize != buffer.width or view.format not in formats:
            raise TypeError(f"expected {kind} of {buffer.width} bytes")
        buffer.attach(view.cast("B"))
        buffer.size = buffer.capacity
        return buffer  # type: ignore[return-value]

    def attach(self, memory: Any) -> int:
        """Keeps the elements in `memory` from now on."""
        self.point_at(memory)
        self.memory = memory
        self.capacity = len(memory) // self.width
        return 0

    def point_at(self, memory: Any) -> int:
        """Sets `data`."""
        raise NotImplementedError

    def resize(self, size: cython.Py_ssize_t) -> int:
        """Changes `size`, keeping the elements. Room at least doubles when it runs out."""
        if size > self.capacity:
            memory = allocate(max(size, 2 * self.capacity, 16) * self.width)
            # Most of a large copy's time goes on first touches, during which Ctrl-C can be heard.
            for page in range(QUICK_TO_TOUCH, len(self.memory), mmap.PAGESIZE):
                memory[page] = 0
                if cython.compiled:
                    PyErr_CheckSignals()
            memory[: len(self.memory)] = self.memory
            self.attach(memory)
        self.size = size
        return 0

    def view(self) -> memoryview:
        """The elements as integers, for Python and NumPy. A struct is four in a row."""
        used: memoryview = self.memory[: self.size * self.width]
        return used.cast("q") if self.width == 8 else used.cast("i")


class Ints(Buffer):
    """32-bit integers."""

    def __init__(self, size: int = 0) -> None:
        Buffer.__init__(self, size, 4)

    def point_at(self, memory: Any) -> int:
        """Sets `data`."""
        if cython.compiled:
            self.data = cython.cast(cython.p_int, PyMemoryView_GET_BUFFER(memory).buf)
        else:
            self.data = memory.cast("i")
        return 0

    def push(self, number: cython.int) -> int:
        """Appends one element."""
        if self.size == self.capacity:
            self.resize(self.size + 1)
        else:
            self.size += 1
        self.data[self.size - 1] = number
        return 0


class Longs(Buffer):
    """64-bit integers."""

    def __init__(self, size: int = 0) -> None:
        Buffer.__init__(self, size, 8)

    def point_at(self, memory: Any) -> int:
        """Sets `data`."""
        if cython.compiled:
            self.data = cython.cast(cython.p_longlong, PyMemoryView_GET_BUFFER(memory).buf)
        else:
            self.data = memory.cast("q")
        return 0

    def push(self, number: cython.longlong) -> int:
        """Appends one element."""
        if self.size == self.capacity:
            self.resize(self.size + 1)
        else:
            self.size += 1
        self.data[self.size - 1] = number
        return 0


class Floats(Buffer):
    """64-bit floats."""

    def __init__(self, size: int = 0) -> None:
        Buffer.__init__(self, size, 8)

    def point_at(self, memory: Any) -> int:
        """Sets `data`."""
        if cython.compiled:
            self.data = cython.cast(cython.p_double, PyMemoryView_GET_BUFFER(memory).buf)
        else:
            self.data = memory.cast("d")
        return 0


class Nodes(Buffer):
    """Nodes."""

    def __init__(self, size: int = 0) -> None:
        Buffer.__init__(self, size, 16)

    def point_at(self, memory: Any) -> int:
        """Sets `data`."""
        if cython.compiled:
            self.data = cython.cast(cython.pointer[Node], PyMemoryView_GET_BUFFER(memory).buf)
        else:
            self.data = (Node * (len(memory) // 16)).from_buffer(memory)
        return 0


class CacheEntries(Buffer):
    """Entries of the operation cache."""

    def __init__(self, size: int = 0) -> None:
        Buffer.__init__(self, size, 16)

    def point_at(self, memory: Any) -> int:
        """Sets `data`."""
        if cython.compiled:
            self.data = cython.cast(cython.pointer[CacheEntry], PyMemoryView_GET_BUFFER(memory).buf)
        else:
            self.data = (CacheEntry * (len(memory) // 16)).from_buffer(memory)
        return 0
