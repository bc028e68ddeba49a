"""The `wordsense data` commands, which list and download data sets and clean the cache."""

from pathlib import Path
from typing import Annotated

import typer

from wordsense.cli.options import Format, FormatOption, Progress, format_examples
from wordsense.cli.printing import print_note, print_report
from wordsense.errors import WordsenseError, check_choice
from wordsense.lesk.features.encoder.spec import ENCODERS
from wordsense.output.table import escape_controls
from wordsense.report import Report

app = typer.Typer(
    no_args_is_help=True, description="Named data sets, and the cache.", epilog=format_examples("data fetch novels")
)


@app.command("list", epilog=format_examples("data list --format json"))
def list_datasets(output_format: FormatOption = Format.table) -> None:
    """List the data sets whose names are accepted instead of a path."""
    from wordsense.storage.cache import get_cache_directory, get_entry_path
    from wordsense.storage.catalog import BUILT_IN, CATALOG, locate_files

    rows = [
        {
            "name": name,
            "here": name in BUILT_IN or bool(locate_files(name)),
            "about": entry.description,
            "credit": entry.credit,
            "licence": entry.license,
        }
        for name, entry in CATALOG.items()
    ]
    rows += [
        {
            "name": name,
            "here": get_entry_path(name).exists(),
            "about": f"The base model of --method {name}",
            "credit": spec.repository,
            "licence": spec.license,
        }
        for name, spec in ENCODERS.items()
    ]
    print_report(Report({"cache": str(get_cache_directory())}, rows), output_format)


@app.command("fetch", epilog=format_examples("data fetch novels"))
def fetch_dataset(
    name: Annotated[str, typer.Argument(description="A name from 'data list'.")],
    neural_base: Annotated[
        Path | None,
        typer.Option(metavar="DIRECTORY", description="For a neural method: a local copy of its base model."),
    ] = None,
    progress: Progress = "auto",
) -> None:
    """Download a data set or model for offline use, and print a data set's paths."""
    from wordsense import lesk
    from wordsense.storage import catalog

    check_choice("name", name, [*catalog.CATALOG, *ENCODERS])
    if name in ENCODERS:
        lesk.Lesk(name, neural_base=neural_base)
    else:
        for path in catalog.fetch_dataset(name):
            typer.echo(escape_controls(str(path)))
    print_note(f"{name} is ready for offline use.")


@app.command("clean", epilog=format_examples("data clean"))
def delete_cache_files(output_format: FormatOption = Format.table) -> None:
    """Delete wordsense's indexes and downloads from the cache directory, and no other files."""
    from wordsense.storage.cache import clean_cache, get_cache_directory

    deleted_sizes, errors = clean_cache()
    rows = [{"file": path.name, "bytes": size} for path, size in deleted_sizes.items()]
    print_report(Report({"cache": str(get_cache_directory())}, rows, [f"Deleted {len(rows)} files."]), output_format)
    if errors:
        failures = ", ".join(f"{path.name} ({error.strerror})" for path, error in errors.items())
        raise WordsenseError(
            f"cannot delete {failures}; close other programs that use wordsense, or check the cache's permissions"
        )
