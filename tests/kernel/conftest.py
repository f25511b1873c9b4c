import pytest
from tuning import TUNINGS, retune


@pytest.fixture(params=TUNINGS)
def tuned(request, monkeypatch, rng):
    """Runs a test once for each way to set the thresholds."""
    retune(monkeypatch, request.param, rng)
