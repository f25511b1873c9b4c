from vsop.kernel.store cimport Store

cdef int descend(Store store, int f, int level) except -1
