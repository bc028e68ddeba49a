"""Print results to standard output and notes to standard error."""

import json
import sys
from collections.abc import Sequence

import typer

from wordsense.output.csv import write_csv
from wordsense.output.table import escape_controls, get_columns, write_settings, write_table
from wordsense.report import Report, Row


def print_note(message: str) -> None:
    print(escape_controls(message), file=sys.stderr)


def print_table(rows: Sequence[Row]) -> None:
    write_table(rows, sys.stdout)


def print_report(report: Report, output_format: str, table: Sequence[Row] | None = None) -> None:
    """Print `report` as `json`, `csv` or a table. `table`, if given, replaces its results in the table format only."""
    if output_format == "json":
        print(json.dumps({"settings": report.settings, "results": report.results}, indent=2))
    elif output_format == "csv":
        write_csv(report.results, get_columns(report.results), sys.stdout)
    else:
        print_table(report.results if table is None else table)
        write_settings(report.settings, sys.stdout)
    print_notes(report)


def print_notes(report: Report) -> None:
    sys.stdout.flush()
    for message in report.notes:
        print_note(message)


def check_threshold(threshold: float | None, accuracy: float) -> None:
    """Exit with status 1 if `accuracy` is below `threshold`, the value of `--fail-under`."""
    if threshold is not None and accuracy < threshold:
        print_note(f"Accuracy {accuracy:.2f} is below --fail-under {threshold:g}.")
        raise typer.Exit(1)
