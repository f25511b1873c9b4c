from vsop.kernel.store.heap cimport Heap
from vsop.kernel.store.store cimport Store

cdef class Shortlist(Heap):
    cdef Py_ssize_t room

    cdef int admit(self) except -1
    cdef int sort(self, Store store) except -1
