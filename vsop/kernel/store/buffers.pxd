cdef struct Node:
    int symbol
    int low
    int high
    int next

cdef struct CacheEntry:
    int tag
    int first
    int second
    int result

cdef class Buffer:
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity
    cdef Py_ssize_t width
    cdef object memory
    cdef int attach(self, object memory) except -1
    cdef int point_at(self, object memory) except -1
    cpdef int resize(self, Py_ssize_t size) except -1

cdef class Ints(Buffer):
    cdef int* data
    cdef int point_at(self, object memory) except -1
    cpdef int push(self, int number) except -1

cdef class Longs(Buffer):
    cdef long long* data
    cdef int point_at(self, object memory) except -1
    cpdef int push(self, long long number) except -1

cdef class Floats(Buffer):
    cdef double* data
    cdef int point_at(self, object memory) except -1

cdef class Nodes(Buffer):
    cdef Node* data
    cdef int point_at(self, object memory) except -1

cdef class CacheEntries(Buffer):
    cdef CacheEntry* data
    cdef int point_at(self, object memory) except -1
