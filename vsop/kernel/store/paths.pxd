cimport cython
from vsop.kernel.store.buffers cimport Ints, Longs, Node, Nodes
from vsop.kernel.store.store cimport Store

@cython.final
cdef class Paths:
    cdef Nodes nodes
    cdef Ints symbols
    cdef Ints untried
    cdef Py_ssize_t shared
    cdef int start
    cdef int advance(self) except -1

@cython.final
cdef class Rows:
    cdef Ints symbols
    cdef Longs starts
    cdef int count

cpdef Rows list_rows(Store store, int f, long long most_symbols)
