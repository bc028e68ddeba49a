"""Pick the WordNet sense of a word in its context, and score that against labelled corpora."""

import lazy_loader

# The names are listed in __init__.pyi. Each loads on first use, which keeps `--help` quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
