"""The registry of input formats, and format detection. A reader's module is imported only when a file needs it."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from wordsense.errors import InputError, check_choice
from wordsense.inputs.columns import Cell
from wordsense.inputs.gutenberg import remove_boilerplate
from wordsense.inputs.lines import detect_sentence_lines
from wordsense.inputs.log import log_warning
from wordsense.inputs.markup_cleanup import remove_markup
from wordsense.inputs.markup_scanner import may_have_markup
from wordsense.inputs.offsets import BREAK, Filter, join_segments
from wordsense.inputs.sources import Source
from wordsense.inputs.tables import is_header_line, read_table_cells


class InputFormat(NamedTuple):
    """How to recognize and read one format.

    Attributes:
        shape: What the format holds: running text, independent rows, or tagged tokens.
        extensions: The file extensions that select it, separated by spaces.
        readers: Functions in this package, as `module:function`. For prose they are filters, applied in order. A table
            with none is read by `read_table_cells`.
        signature: A pattern that matches the start of the content, for a file with no known extension.
    """

    shape: Literal["prose", "table", "tagged"]
    extensions: str = ""
    readers: tuple[str, ...] = ()
    signature: str = ""

    def load_readers(self) -> list[Any]:
        return [resolve_name(f"{__package__}.{reader}") for reader in self.readers]

    def read(self, *arguments: Any) -> Any:
        """Call the one reader of a table or tagged format."""
        [reader] = self.load_readers()
        return reader(*arguments)


_MARKDOWN_READER = "markdown:extract_markdown_text"
_SUBTITLE_READERS = ("subtitles:extract_subtitle_text",)
FORMATS = {
    "text": InputFormat("prose"),
    "html": InputFormat(
        "prose", ".html .htm .xhtml", ("markup:extract_html_text",), r"(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+)?html\b"
    ),
    "xml": InputFormat("prose", ".xml .tei .rss .atom", ("markup:extract_xml_text",), r"<\?xml\b"),
    "markdown": InputFormat("prose", ".md .markdown", (_MARKDOWN_READER,)),
    "ipynb": InputFormat(
        "prose",
        ".ipynb",
        ("notebook:extract_markdown_cells", _MARKDOWN_READER),
        r'\{\s*"cells":\s*\[\s*\{[^\[]*"cell_type"',
    ),
    "srt": InputFormat("prose", ".srt", _SUBTITLE_READERS, r"\d+ *\n[\d:]+,\d+ --> "),
    "vtt": InputFormat("prose", ".vtt", _SUBTITLE_READERS, r"(?-i:WEBVTT)(?s:\s.*?)\d --> "),
    "csv": InputFormat("table", ".csv"),
    "tsv": InputFormat("table", ".tsv .tab"),
    "jsonl": InputFormat("table", ".jsonl .ndjson .json", signature=r'\{ ?"[^\n]*\}[ \t]*(?:\n\s*\{|\s*\Z)'),
    "eml": InputFormat("table", ".eml", ("mail:read_eml_cells",)),
    "mbox": InputFormat(
        "table", ".mbox .mbx", ("mail:read_mbox_cells",), r"From \S+ +\w{3} \w{3} .*\d:\d\d.*\n[\w-]+:"
    ),
    "conllu": InputFormat(
        "tagged",
        ".conllu .conllup .conllulex .cupt",
        ("conllu:read_tagged_sentences",),
        r"#\s*global\.columns\s*=|(?:#.*\n)*+1(?:-\d+)?(?:\t[^\t\n]+){9}",
    ),
}
_FORMAT_BY_EXTENSION = {
    extension: name for name, input_format in FORMATS.items() for extension in input_format.extensions.split()
}
_EXPORT_FORMAT_BY_UNSUPPORTED_EXTENSION = {
    **dict.fromkeys([".doc", ".docx", ".odt", ".rtf", ".epub"], "plain text or HTML"),
    **dict.fromkeys([".xls", ".xlsx", ".ods", ".parquet", ".feather"], "CSV"),
}
_DETECTION_LENGTH = 1 << 14  # characters
_SENTENCE_END = f".{BREAK}"
_CLEANUP_FILTERS: list[Filter] = [remove_markup, remove_markup]  # the second is for escaped markup: `&lt;br&gt;`


def may_be_corpus(source: Source, input_format: str | None) -> bool:
    """Return whether `source` may be a sense-tagged corpus: neither `input_format` nor its extension excludes that."""
    return (
        input_format is None
        and source.extension not in _EXPORT_FORMAT_BY_UNSUPPORTED_EXTENSION
        and _FORMAT_BY_EXTENSION.get(source.extension, "xml") == "xml"
    )


def detect_format(
    source: Source, input_format: str | None = None, column: str | None = None, id_column: str | None = None
) -> tuple[str, Source]:
    """Select a format by `input_format`, or else by the file's extension, or else by the start of its content.

    Returns:
        A key of `FORMATS`, and the source to read in place of `source`, which may have been partly consumed.

    Raises:
        WordsenseError: `input_format` is unknown, or the extension is that of an unsupported binary format.
    """
    if input_format is not None:
        check_choice("input-format", input_format, FORMATS)
    elif export_format := _EXPORT_FORMAT_BY_UNSUPPORTED_EXTENSION.get(source.extension):
        raise InputError(source.name, None, f"has an unsupported format; save it as {export_format} first")
    name = input_format or ("text" if source.is_prose else _FORMAT_BY_EXTENSION.get(source.extension))
    if name is None or (name == "xml" and not input_format):  # an `.xml` file may be XHTML
        head, source = source.peek(_DETECTION_LENGTH)
        name = _detect_from_content(head[:_DETECTION_LENGTH].lstrip(), column, name)
    if (requested_column := column or id_column) and FORMATS[name].shape != "table":
        template = "%s is read as %s, which has no column %r; --input-format selects another format"
        log_warning(template, source.name, name, requested_column)
    return name, source


def _detect_from_content(head: str, column: str | None, default: str | None) -> str:
    for name, input_format in FORMATS.items():
        if input_format.signature and re.match(input_format.signature, head, re.IGNORECASE):
            return name
    return default or ("csv" if is_header_line(head.partition("\n")[0], column) else "text")


def get_prose_filters(name: str, source: Source, keep_boilerplate: bool = False) -> list[Filter]:
    """Return the filters that extract the visible text from a file in the prose format `name`."""
    filters: list[Filter] = [partial(reader, source.name) for reader in FORMATS[name].load_readers()]
    if name != "html":  # a browser shows escaped tags as text
        filters += _CLEANUP_FILTERS
    if not keep_boilerplate:
        filters.append(partial(remove_boilerplate, source_name=source.name))
    return filters


def get_string_filters(text: str) -> list[Filter]:
    """Return the filters that a string or a table cell needs, which is usually none."""
    filters = list(_CLEANUP_FILTERS) if may_have_markup(text) else []
    if "***" in text:
        filters.append(remove_boilerplate)
    return filters


def read_format_cells(
    name: str, source: Source, column: str | None, id_column: str | None = None, *, no_header: bool = False
) -> Iterator[Cell]:
    """Yield the text cell of each row of a file in the table format `name`."""
    if FORMATS[name].readers:
        return FORMATS[name].read(source, column, id_column)
    return read_table_cells(name, source, column, id_column, no_header=no_header)


def detect_sentence_per_line(
    name: str, source: Source, blocks: Iterable[str], input_format: str | None
) -> tuple[bool, Iterable[str]]:
    """Return whether the text has one sentence per line, and the blocks to read in place of `blocks`.

    Only plain text is tested, and only if `input_format` is None.
    """
    needs_detection = name == "text" and input_format is None and not source.is_prose
    return detect_sentence_lines(source.name, blocks) if needs_detection else (False, blocks)


def read_plain_text(
    source: Source,
    *,
    input_format: str | None = None,
    column: str | None = None,
    no_header: bool = False,
    keep_boilerplate: bool = False,
    split_lines: bool | None = None,
) -> Iterator[str]:
    """Yield any file's text in blocks, with a period wherever a row, a block of markup or a book ends.

    Args:
        source: The file.
        input_format: A key of `FORMATS`; by default it is detected.
        column: The text column of a table; by default it is detected.
        no_header: Whether a delimited table's first row is data.
        keep_boilerplate: Whether to keep Project Gutenberg's header and license.
        split_lines: Whether each line ends with a period too; by default it is detected.

    Raises:
        InputError: The file is not valid in its format.
    """
    name, source = detect_format(source, input_format, column)
    blocks: Iterable[str]
    if FORMATS[name].shape == "prose":
        blocks = _apply_filters(get_prose_filters(name, source, keep_boilerplate), source.blocks())
    elif FORMATS[name].shape == "table":
        cells = read_format_cells(name, source, column, no_header=no_header)
        texts = (_extract_cell_text(source.name, cell) for cell in cells)
        if name in ("eml", "mbox"):  # a subject has no period of its own
            texts = (text.replace(BREAK, _SENTENCE_END) for text in texts)
        blocks = join_segments(text + _SENTENCE_END for text in texts)
    else:
        sentences = (" ".join(token.word for token in tokens) for _, tokens in FORMATS[name].read(source))
        blocks = join_segments(sentence + _SENTENCE_END for sentence in sentences)
    if split_lines is None:
        split_lines, blocks = detect_sentence_per_line(name, source, blocks, input_format)
    needs_warning = name != "text"
    for block in blocks:
        needs_warning = needs_warning and not re.search(r"\w", block)
        yield block.replace("\n", ".") if split_lines else block
    if needs_warning:
        warn_no_text(source, name)


def warn_no_text(source: Source, name: str) -> None:
    """Warn that `source` produced no text in the format `name`."""
    log_warning("%s has no text when it is read as %s", source.name, name)


def _extract_cell_text(source_name: str, cell: Cell) -> str:
    content = cell.content
    if isinstance(content, list) and all(isinstance(word, str) for word in content):
        return " ".join(content)
    if not isinstance(content, str | int | float):
        raise InputError(source_name, cell.line, "the text is neither a string nor a list of strings")
    return "".join(_apply_filters(get_string_filters(str(content)), [str(content)]))


def _apply_filters(filters: Iterable[Filter], blocks: Iterable[str]) -> Iterable[str]:
    for text_filter in filters:
        blocks = join_segments(text_filter(blocks), break_text=_SENTENCE_END)
    return blocks
