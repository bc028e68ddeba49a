"""English: tokenization, normalization, tagging, lemmatization, phrases and inflection."""
