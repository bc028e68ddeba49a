"""Terminal output of `lesk usage`: a table of each word's senses, then its concordance."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple, TextIO, cast

from wordsense.lesk.excerpts import truncate_end, truncate_start
from wordsense.lesk.usage_types import ShareFields, UsageRow
from wordsense.output.formatting import format_example_location, format_interval, format_p_value, format_share
from wordsense.output.table import apply_style, escape_controls, get_line_width, write_settings, write_table
from wordsense.report import Report, Row

_FIELD_PREFIXES = {"input": "", "against": "against_"}
_SHARE_HEADERS = {"calibrated": "share (95% CI)", "sampling_only": "share (sampling error only)"}
_MIN_DEFINITION_WIDTH = 16
_MIN_CONCORDANCE_WIDTH = 30


class Corpus(NamedTuple):
    """One of the one or two corpora in a report."""

    name: str
    has_multiple_files: bool
    field_prefix: str

    def get_fields(self, row: Mapping[str, Any]) -> ShareFields:
        return cast(ShareFields, {name: row[self.field_prefix + name] for name in ShareFields.__required_keys__})


def list_corpora(report: Report[UsageRow]) -> list[Corpus]:
    settings = report.settings
    sources = {prefix: settings[option] for option, prefix in _FIELD_PREFIXES.items() if option in settings}
    names = _choose_corpus_names(list(sources.values()))
    return [Corpus(name, len(paths) > 1, prefix) for name, (prefix, paths) in zip(names, sources.items(), strict=True)]


def _choose_corpus_names(corpora: Sequence[Sequence[str]]) -> list[str]:
    """Return the shortest names that are distinct."""
    for part_count in (1, 2):
        names = [_format_corpus_name(sources, part_count) for sources in corpora]
        if len(set(names)) == len(names):
            return names
    return [names[0], f"the second {names[1]}"]


def _format_corpus_name(sources: Sequence[str], part_count: int) -> str:
    """Return the last `part_count` components of the file's path, or of the directory that holds all the files."""
    if not sources:
        return "an empty text"
    first, *others = map(PurePath, sources)
    if not others:
        return "/".join(first.parts[-part_count:])
    if first.parent.name and all(first.parent in other.parents for other in others):
        return f"{'/'.join(first.parent.parts[-part_count:])}/ ({len(sources):,} files)"
    return f"{first.name} and {len(others):,} more"


def group_rows_by_word(report: Report[UsageRow]) -> dict[str, list[UsageRow]]:
    rows_by_word: dict[str, list[UsageRow]] = {}
    for row in report.results:
        rows_by_word.setdefault(row["word"], []).append(row)
    return rows_by_word


def write_usage(report: Report[UsageRow], file: TextIO) -> None:
    """Write a heading, a table and concordance lines for each word, and then the settings."""
    corpora, level, is_terminal = list_corpora(report), report.settings["level"], file.isatty()
    for word, rows in group_rows_by_word(report).items():
        totals = ", against ".join(f"{corpus.get_fields(rows[0])['total']:,} in {corpus.name}" for corpus in corpora)
        file.write(apply_style(escape_controls(f"{word}: {totals}"), "bold", is_terminal) + "\n\n")
        name_width = max(len(_get_sense_name(row, level)) for row in rows)
        number_width = len("  99,999  ") + len(_SHARE_HEADERS[rows[0]["ci_type"]]) + len("  ")
        definition_width = max(get_line_width() - name_width - number_width, _MIN_DEFINITION_WIDTH)
        write_table([_build_table_row(row, corpora, level, definition_width) for row in rows], file)
        for row in rows:
            file.writelines(line + "\n" for line in _format_concordance(row, corpora, level, is_terminal))
        file.write("\n")
    write_settings(report.settings, file)


def _get_sense_name(row: UsageRow, level: str) -> str:
    return (level == "supersense" and row["supersense"]) or row["synset"]


def _build_table_row(row: UsageRow, corpora: Sequence[Corpus], level: str, definition_width: int) -> Row:
    cells: Row = {level: _get_sense_name(row, level)}
    headers = [("count", _SHARE_HEADERS[row["ci_type"]]), ("against", "its share")]
    for corpus, (count_header, share_header) in zip(corpora, headers, strict=False):
        fields = corpus.get_fields(row)
        cells[count_header] = fields["count"]
        cells[share_header] = f"{format_share(fields['share'])} ({format_interval(fields)})" if fields["total"] else ""
    if len(corpora) == 1:  # the concordance repeats the definition in full
        cells["definition" if level == "sense" else "mostly"] = truncate_end(row["definition"], definition_width)
    else:
        cells["difference"] = _format_difference(row)
    return cells


def _format_difference(row: UsageRow) -> str:
    difference, p_value = row.get("difference"), row.get("p_value")
    if difference is None or p_value is None:
        return ""
    return f"{100 * difference:+.0f} points, {format_p_value(p_value)}" if row.get("significant") else "within noise"


def _format_concordance(row: UsageRow, corpora: Sequence[Corpus], level: str, is_terminal: bool) -> Iterator[str]:
    """Yield keyword-in-context lines. The keyword starts in the same column for every sense."""
    from rich.cells import cell_len

    width = get_line_width()
    if any(corpus.get_fields(row)["examples"] for corpus in corpora):
        title = escape_controls(f"{_get_sense_name(row, level)}: {row['definition']}")
        yield "\n" + apply_style(textwrap.fill(title, width, subsequent_indent="  "), "cyan", is_terminal)
    text_width = max(width - len("  0.99  line 123456"), _MIN_CONCORDANCE_WIDTH)
    left_width = text_width * 9 // 20
    for corpus in corpora:
        examples = corpus.get_fields(row)["examples"]
        if examples and len(corpora) > 1:
            yield apply_style(f"  in {escape_controls(corpus.name)}", "dim", is_terminal)
        for example in examples:
            word = escape_controls(example["word"] if is_terminal else f"[{example['word']}]")
            right_width = text_width - left_width - cell_len(word)
            left = truncate_start(escape_controls(example["left"]), left_width, cell_len)
            right = truncate_end(escape_controls(example["right"]), max(right_width, 1), cell_len)
            left, right = " " * (left_width - cell_len(left)) + left, right + " " * (right_width - cell_len(right))
            location = format_example_location(example, corpus.has_multiple_files)
            details = escape_controls(f"  {example['score']:.2f}  {location}".rstrip())
            yield left + apply_style(word, "bold", is_terminal) + right + apply_style(details, "dim", is_terminal)
