"""Prepares the rows, soft labels and word vectors that the built-in model learns from."""
