import pytest

from tonedown.access.limits import Limiter, Rate
from tonedown.errors import Refusal

HOURLY = Rate(per_second=1 / 3600, burst=3)


def test_a_refused_cost_is_not_charged_and_names_are_separate():
    limiter = Limiter()
    limiter.spend("a", HOURLY, 2)
    with pytest.raises(Refusal) as caught:
        limiter.spend("a", HOURLY, 2)
    assert caught.value.retry_after == pytest.approx(3600, rel=0.05)
    limiter.spend("a", HOURLY)
    limiter.spend("b", HOURLY, 3)
    with pytest.raises(Refusal):
        limiter.spend("a", HOURLY)
