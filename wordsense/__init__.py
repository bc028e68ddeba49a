"""What a word means: `wordsense.synonym` learns it from text, `wordsense.lesk` finds it in WordNet."""

from wordsense.errors import InputError, WordsenseError

__version__ = "0.1.0"
__all__ = ["InputError", "WordsenseError", "__version__"]
