"""The `wordsense` command, and the one place where errors become a message and an exit status."""

import errno
import gc
import os
import signal
import sys
from io import TextIOWrapper
from typing import Annotated, cast

import typer

from wordsense import WordsenseError, __version__
from wordsense.cli import data, lesk, synonym
from wordsense.cli.options import format_examples
from wordsense.cli.printing import print_note
from wordsense.cli.repeats import UniqueOptionCommand

_CLOSED_PIPE_STATUS = 141  # as for a process that SIGPIPE ends

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for name, group in {"synonym": synonym.app, "lesk": lesk.app, "data": data.app}.items():
    app.add_typer(group, name=name)
    for command in group.registered_commands:
        command.cls = UniqueOptionCommand


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from wordsense.build_info import is_compiled

        typer.echo(f"wordsense {__version__} ({'compiled' if is_compiled() else 'pure Python'})")
        raise typer.Exit


@app.callback(epilog=format_examples('lesk predict "The bank approved my loan" --target bank'))
def main(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_print_version,
            is_eager=True,
            description="Show the version, and whether the build is compiled.",
        ),
    ] = False,
) -> None:
    """What a word means: synonyms from any text, and WordNet senses in context."""
    from wordsense.inputs.log import set_warning_handler

    set_warning_handler(print_note)


def run() -> None:
    gc.set_threshold(200_000)  # the pipeline allocates many small objects and few cycles
    # Exiting by an exception lets partial files be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    stdout, stderr = cast(TextIOWrapper, sys.stdout), cast(TextIOWrapper, sys.stderr)
    for stream in (stdout, stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Containers often set PYTHONUNBUFFERED, which would cost a system call for each row.
    stdout.reconfigure(write_through=False, line_buffering=stdout.isatty())
    try:
        app(prog_name="wordsense")
    except SystemExit as exit_request:
        # Typer exits with 1 on a closed pipe, which a script would take for --fail-under.
        sys.exit(_CLOSED_PIPE_STATUS if isinstance(exit_request.__context__, BrokenPipeError) else exit_request.code)
    except WordsenseError as error:
        _exit_with_error(str(error))
    except MemoryError:
        _exit_with_error("out of memory; docs/limits.md says what each job needs")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # it may be what failed
        if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:  # a closed pipe there
            sys.exit(_CLOSED_PIPE_STATUS)
        _exit_with_error(f"{error.filename or 'input or output'}: {error.strerror or error}")
    finally:
        gc.freeze()  # skips the collection at exit


def _exit_with_error(message: str) -> None:
    print_note(f"error: {message}")
    sys.exit(2)
