from vsop.kernel.store.store cimport Store

cpdef int supersets(Store store, bint wanted, int f, int g) except -1
cpdef int subsets(Store store, bint wanted, int f, int g) except -1
cpdef int minimal(Store store, int f) except -1
cpdef int maximal(Store store, int f) except -1
cpdef int by_size(Store store, int relation, int f, int size) except -1
