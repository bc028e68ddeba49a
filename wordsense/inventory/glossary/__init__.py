"""Glossaries: a user's own senses and examples, as an overlay on a wordnet."""
