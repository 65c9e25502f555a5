"""Nudge settings and A/B tests: who gets which nudge, what they then do, and what it proves."""
