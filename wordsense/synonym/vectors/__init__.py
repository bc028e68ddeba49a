"""Compute word vectors from sentences of word ids."""
