"""Self-contained HTML pages. All values are escaped, and a content security policy blocks any other code or request."""

import base64
import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wordsense import __version__
from wordsense.output import formatting
from wordsense.output.table import escape_controls, format_settings
from wordsense.report import Row

_PACKAGE = "wordsense.output"
_SHOWN_SETTINGS = ("method", "context", "signature", "window", "similarity", "level", "wordnet")  # none is a path
_MAX_BUFFER_SIZE = 1 << 22  # a larger page is buffered on disk


def render_page(name: str, settings: Row, **variables: Any) -> Iterator[str]:
    """Render `templates/NAME.html` in chunks, with `NAME.css` and `NAME.js` inlined."""
    directory = files(_PACKAGE) / "templates"
    style = "".join((directory / f"{stem}.css").read_text("utf-8") for stem in ("page", name))
    script = (directory / f"{name}.js").read_text("utf-8")
    policy = (
        f"default-src 'none'; style-src {_compute_hash_source(style)}; script-src {_compute_hash_source(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    shown_settings = {key: value for key, value in settings.items() if key in _SHOWN_SETTINGS}
    summary = format_settings(shown_settings | {"wordsense": __version__})
    template = _get_environment().get_template(f"{name}.html")
    return template.generate(variables, style=Markup(style), script=Markup(script), policy=policy, settings=summary)


def write_page(chunks: Iterator[str], file: TextIO) -> None:
    """Write the whole page, or nothing if producing `chunks` raises."""
    with tempfile.SpooledTemporaryFile(_MAX_BUFFER_SIZE, "w+", encoding="utf-8", errors="backslashreplace") as buffer:
        for chunk in chunks:  # `writelines` would keep every chunk in memory
            buffer.write(chunk)
        buffer.seek(0)
        shutil.copyfileobj(buffer, file)
    file.flush()


def render_iframe(chunks: Iterator[str]) -> str:
    """Wrap a page in a sandboxed iframe for a notebook cell."""
    return _get_environment().get_template("frame.html").render(page=Markup("".join(chunks)))


def _compute_hash_source(code: str) -> str:
    """Return the content security policy source that allows exactly `code`."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        finalize=lambda value: escape_controls(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "format_count": "{:,}".format,
        "format_svg_length": "{:.2%}".format,
        "format_example_location": formatting.format_example_location,
        "format_interval": formatting.format_interval,
        "format_p_value": formatting.format_p_value,
        "format_sense_heading": formatting.format_sense_heading,
        "format_share": formatting.format_share,
    }
    return environment
