cimport cython

@cython.final
cdef class TextBuffer:
    cdef bytearray memory
    cdef unsigned char* data
    cdef Py_ssize_t size
    cdef int reserve(self, Py_ssize_t more) except -1
    cdef int add(self, bytes text) except -1
    cdef int add_number(self, long long number, unsigned char after) except -1
    cdef str take(self)
