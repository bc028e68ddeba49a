"""Lexical substitution: words that can replace a target in its sentence, inflected to fit."""

from wordsense.lesk.substitutes.selection import Substitute, find_substitutes

__all__ = ["Substitute", "find_substitutes"]
