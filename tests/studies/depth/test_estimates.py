import pytest

from core.progress import silent
from core.studies.depth.plan import make_plan
from core.studies.depth.running import estimates
from core.studies.depth.settings import DepthSettings


@pytest.fixture
def estimate(numbers, monkeypatch):
    """The estimate of a sweep, on a pretend machine of one core and a fixed speed."""
    monkeypatch.setattr(estimates, "multiplications_per_second", lambda: 5e10)
    monkeypatch.setattr(estimates.psutil, "cpu_count", lambda logical: 1)

    def seconds(trained=False, **settings):
        plan = make_plan(DepthSettings(numbers, "de", "en", **settings), silent)
        return estimates.seconds(plan, [] if trained else plan.cells)

    return seconds


def test_timing_many_deep_decoders_counts_though_nothing_is_left_to_train(estimate):
    assert estimate(cells="1-40x1-48", steps=1, trained=True) > 1800
    assert estimate(cells="1x1", steps=1, trained=True) < 15


def test_training_and_decoding_each_add_to_the_estimate(estimate):
    least = estimate(cells="2x2", steps=1)
    assert estimate(cells="2x2", steps=1, trained=True) < least
    assert least < estimate(cells="2x2", steps=1, beam=20)
    assert least < estimate(cells="2x2", steps=5000)
