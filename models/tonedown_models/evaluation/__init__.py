"""Measuring the shipped files against peers. Needs the `train` extra."""
