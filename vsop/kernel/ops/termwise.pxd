from vsop.kernel.store.store cimport Store

cpdef enum Outcome:
    LESS = 1
    EQUAL = 2
    GREATER = 4

cpdef enum Rule:
    ADD = 1
    SUBTRACT
    MULTIPLY
    DIVIDE
    LEAST
    UNION
    EXCLUSIVE
    KEEP
    DROP
    PRESENT
    DIGIT
    CARRY
    FLOOR
    COMPARE = 16
    FILTER = 24

cpdef int combine(Store store, int rule, int f, int g) except -1
cpdef int broadcast(Store store, int rule, int f, int leaf) except -1
cpdef int plain(Store store, int f) except -1
