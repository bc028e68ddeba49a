"""Implementations of `text.language.Language`."""
