import os
import random
from pathlib import Path

import pytest
from hypothesis import settings

from vsop.kernel.store import buffers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Test workers already fill the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
if os.environ.get("VSOP_CHECKED"):
    assert "checked" in Path(buffers.__file__).parts, "this is not the checked build"
    buffers.LEAST_MAPPED = float("inf")  # the sanitizer cannot see into mapped memory


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).absolute().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside the checkout")
    return folder


@pytest.fixture
def rng(request):
    """Random numbers that repeat in `make test`, and are new in each round of `make soak`."""
    return random.Random(f"{os.environ.get('VSOP_SEED', 0)} {request.node.name}")


def pytest_runtest_setup(item):
    if item.get_closest_marker("large") and os.environ.get("VSOP_UNCOMPILED"):
        pytest.skip("too large for the uncompiled kernel")


def pytest_itemcollected(item):
    if "rng" in getattr(item, "fixturenames", ()):
        item.add_marker("seeded")
