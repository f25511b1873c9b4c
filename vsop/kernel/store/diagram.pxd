cimport cython
from vsop.kernel.store.buffers cimport Ints, Node, Nodes
from vsop.kernel.store.store cimport Store

@cython.final
cdef class Diagram:
    cdef Node* nodes
    cdef Nodes buffer
    cdef list bigs
    cdef readonly int size
    cdef readonly int root
    cdef readonly list roots
    cdef Ints levels
    cpdef object weight(self, int index)
    cdef object term_weight(self, Ints term, int leaf)

cpdef Diagram flatten(Store store, object roots)
