cimport cython
from vsop.kernel.store.buffers cimport Buffer

@cython.final
cdef class Worker:
    cdef object crew
    cdef readonly bint leads
    cdef long long interval
    cdef long long countdown
    cdef Py_ssize_t first_claimed
    cdef Py_ssize_t end_claimed
    cdef int spend(self, long long work) except -1 nogil
    cdef int reserve(self, Buffer buffer, Py_ssize_t size) except -1 nogil
    cdef int claims(self, Py_ssize_t branch, Py_ssize_t branches) except -1 nogil
    cdef int check_in(self) except -1 nogil
    cdef int enlarge(self, Buffer buffer, Py_ssize_t size) except -1 nogil
    cdef int claim_more(self, Py_ssize_t branches) except -1 nogil
