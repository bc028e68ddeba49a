"""Scorers: each gives a score to every candidate sense of a batch."""
