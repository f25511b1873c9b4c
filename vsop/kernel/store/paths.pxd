cimport cython
from vsop.kernel.store.buffers cimport Ints, Node, Nodes

@cython.final
cdef class Paths:
    cdef Nodes nodes
    cdef Ints symbols
    cdef Ints untried
    cdef Py_ssize_t shared
    cdef int start
    cdef int advance(self) except -1
