cimport cython
from vsop.kernel.store.buffers cimport Ints

@cython.final
cdef class SetTree:
    cdef Ints item
    cdef Ints parent
    cdef Ints first
    cdef int add(self, int parent, int item) except -1
    cdef int children_start(self, int node) noexcept
    cdef int child(self, int node, int item) noexcept
    cdef int spell(self, int node, Ints items) except -1

cdef int place_of(int* numbers, int start, int end, int number) noexcept
