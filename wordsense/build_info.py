"""Whether this installation runs the compiled modules or their Python source."""

import cython


def is_compiled() -> bool:
    """The build compiles this module along with the others that import `cython`, or compiles none."""
    return cython.compiled
