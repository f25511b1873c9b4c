from vsop.kernel.store.store cimport Store

cdef int descend(Store store, int f, int level) except -1
