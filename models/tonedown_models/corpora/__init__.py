"""Public and model-written corpora, read into one shape with fixed splits."""
