cimport cython
from vsop.kernel.store.buffers cimport Longs
from vsop.kernel.store.diagram cimport Diagram
from vsop.kernel.store.store cimport Store

@cython.final
cdef class Numbers:
    cdef Longs small
    cdef dict large
    cdef object get(self, int index)
    cdef int put(self, int index, object number) except -1
    cdef int put_sum(self, int index, int first, int second) except -1

cdef Numbers node_sums(Store store, Diagram diagram, bint weighted, bint keep)
