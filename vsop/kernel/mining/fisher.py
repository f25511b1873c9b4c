"""Fisher's exact test, one-sided, in logarithms: real p-values are often too small for a float.

Of a group's records, `a` are wanted and `b` are not; outside it, `c` are wanted and `d` are not.
The p-value is the chance that shuffled labels put `a` or more wanted records into the group.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.libc.math import exp, lgamma, log, log1p
else:
    from math import exp, lgamma, log, log1p

    from vsop.kernel.store.buffers import Floats

MOST_REMEMBERED = 1 << 20  # factorials
NEGLIGIBLE = cython.declare(cython.double, 1e-17)


@cython.cfunc
@cython.exceptval(check=False)
def _tail(a: cython.double, b: cython.double, c: cython.double, d: cython.double) -> cython.double:
    """The chance of `a` or more, over that of just `a`, which must not be below its mean."""
    total: cython.double = 1
    term: cython.double = 1
    while term > NEGLIGIBLE * total:
        term *= b * c / ((a + 1) * (d + 1))
        total += term
        a, b, c, d = a + 1, b - 1, c - 1, d + 1
    return total


class FisherTest:
    """Tests among at most `records` records, of which fewer than 2^31 are in either class."""

    def __init__(self, records: int) -> None:
        self.known = Floats(min(records + 1, MOST_REMEMBERED))

    def log_factorial(self, number: cython.longlong) -> float:
        """It is computed on first use."""
        if number >= self.known.size:
            return lgamma(number + 1)
        if self.known.data[number] == 0:
            self.known.data[number] = lgamma(number + 1)
        return cython.cast(cython.double, self.known.data[number])

    def log_chance(
        self, a: cython.longlong, b: cython.longlong, c: cython.longlong, d: cython.longlong
    ) -> float:
        """That shuffled labels give just these counts: the hypergeometric distribution."""
        return (
            (self.log_factorial(a + c) - self.log_factorial(a) - self.log_factorial(c))
            + (self.log_factorial(b + d) - self.log_factorial(b) - self.log_factorial(d))
            + (self.log_factorial(a + b) + self.log_factorial(c + d))
            - self.log_factorial(a + b + c + d)
        )

    def log_p(
        self, a: cython.longlong, b: cython.longlong, c: cython.longlong, d: cython.longlong
    ) -> float:
        """The p-value. It falls as `a` or `d` grows, and rises as `b` or `c` does."""
        if a * d > b * c:
            return self.log_chance(a, b, c, d) + log(_tail(a, b, c, d))
        if a == 0 or d == 0:
            return 0.0
        # Below the mean, the other tail is the short one: that of more unwanted records.
        return log1p(-exp(self.log_p(b + 1, a - 1, d - 1, c + 1)))

    def passes(
        self,
        a: cython.longlong,
        b: cython.longlong,
        c: cython.longlong,
        d: cython.longlong,
        log_level: cython.double,
    ) -> bool:
        """Whether the group has the greater share of wanted records, at a level of significance."""
        if a * d <= b * c:
            return False
        chance: cython.double = self.log_chance(a, b, c, d)
        return chance <= log_level and chance + log(_tail(a, b, c, d)) <= log_level
