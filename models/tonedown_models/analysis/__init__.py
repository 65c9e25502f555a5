"""The encoder and its heads: from text to a verdict."""
