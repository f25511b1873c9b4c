from vsop.kernel.store.store cimport Store

cpdef int change(Store store, int f, int symbol) except -1
cpdef int graft(Store store, int symbol, int low, int high) except -1
