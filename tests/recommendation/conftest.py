import sys
import threading
from contextlib import contextmanager

import pytest


@pytest.fixture
def busy_reordering():
    """A context in which another thread keeps reversing the order of a universe's symbols."""

    @contextmanager
    def reordering(universe):
        done, order, interval = threading.Event(), universe.order, sys.getswitchinterval()

        def reverse():
            while not done.is_set():
                universe.set_order(universe.order[::-1])

        thread = threading.Thread(target=reverse)
        sys.setswitchinterval(1e-5)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
            sys.setswitchinterval(interval)
            universe.set_order(order)

    return reordering
