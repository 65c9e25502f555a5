"""Preparing text for the models, with a way back to the original characters."""
