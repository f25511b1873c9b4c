import pytest
from tuning import TUNINGS, retune


@pytest.fixture(
    params=[pytest.param(t, marks=pytest.mark.large) if "mixed" in t else t for t in TUNINGS]
)
def tuned(request, monkeypatch, rng):
    """Runs a test once for each way to set the thresholds."""
    retune(monkeypatch, request.param, rng)
