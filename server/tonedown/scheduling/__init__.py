"""Shares the models between clients: fairly, within bounds, and verdicts first."""

from tonedown.scheduling.scheduler import Scheduler

__all__ = ["Scheduler"]
