"""Text in, results out. Knows nothing of the web."""
