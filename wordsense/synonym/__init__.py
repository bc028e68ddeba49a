"""Learn word vectors from any text, and answer synonym questions with them."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, which keeps `--help` fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
