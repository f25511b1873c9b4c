cimport cython
from vsop.kernel.store.buffers cimport Floats

@cython.final
cdef class FisherTest:
    cdef Floats known
    cdef double log_factorial(self, long long number) noexcept
    cdef double log_chance(self, long long a, long long b, long long c, long long d) noexcept
    cpdef double log_p(self, long long a, long long b, long long c, long long d) noexcept
    cdef bint passes(
        self, long long a, long long b, long long c, long long d, double log_level
    ) noexcept
