"""Language-independent types: documents, tokens, lexicons and the `Language` protocol."""
