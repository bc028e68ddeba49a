"""Readers for sense-tagged corpora."""
