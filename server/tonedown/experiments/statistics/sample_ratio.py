"""The alarm for arms whose sizes do not match their weights."""

from collections.abc import Sequence

ALARM_BELOW = 0.001


def sample_ratio_p(writers: Sequence[int], weights: Sequence[float]) -> float:
    """The chi-square chance of a split at least this uneven, if assignment and entry are fair."""
    from scipy.special import chdtrc  # here, so that a worker starts without SciPy

    if not any(writers):
        return 1.0
    expected = [sum(writers) * weight / sum(weights) for weight in weights]
    statistic = sum((seen - due) ** 2 / due for seen, due in zip(writers, expected, strict=True))
    return float(chdtrc(len(writers) - 1, statistic))
