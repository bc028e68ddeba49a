"""Read email messages, from an `.eml` file or an mbox, as the rows of a table."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import Message
from functools import partial

from wordsense.errors import InputError, check_choice
from wordsense.inputs.columns import Cell
from wordsense.inputs.log import log_warning
from wordsense.inputs.markup import extract_html_text
from wordsense.inputs.offsets import BREAK, join_segments
from wordsense.inputs.sources import Source

MAX_MESSAGE_SIZE = 1 << 28  # bytes; a message is parsed whole
_COLUMNS = ("text", "subject", "body")
# Every header is parsed as unstructured text: the parsers for addresses and ids raise on malformed values.
_POLICY = policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))
_MBOX_SEPARATOR = re.compile(rb"From (?:\S.{0,300}? (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{0,40}\d:\d\d|-?\s*$)")
_ESCAPED_FROM = re.compile(rb">+From ")


def read_eml_cells(source: Source, column: str | None, id_column: str | None) -> Iterator[Cell]:
    """Yield the file's one message as row 0. The arguments are as for `read_mbox_cells`."""
    return _read_cells(source, _split_messages(source, is_mbox=False), column, id_column)


def read_mbox_cells(source: Source, column: str | None, id_column: str | None) -> Iterator[Cell]:
    """Yield a row for each message that has text.

    Args:
        source: The mailbox.
        column: `subject`, `body`, or by default `text`: the subject, a blank line and the body.
        id_column: The header whose value is the row's id; by default `Message-ID`.

    Raises:
        InputError: A message has no headers, or is too large or too deeply nested.
    """
    return _read_cells(source, _split_messages(source, is_mbox=True), column, id_column)


def _read_cells(
    source: Source, messages: Iterable[tuple[int, bytes]], column: str | None, id_column: str | None
) -> Iterator[Cell]:
    column = (column or "text").lower()
    check_choice("column", column, _COLUMNS)
    attachment_count = 0
    for row, (line, content) in enumerate(messages):
        decoder = _BodyDecoder(source, line)
        try:
            message = message_from_bytes(content, policy=_POLICY)
            if not message.keys():
                raise InputError(source.name, line, "has no email headers; pass --input-format text to read it")
            subject = [_get_header(message, "Subject")] if column != "body" else []
            body = decoder.extract_texts(message) if column != "subject" else []
        except RecursionError as error:
            raise InputError(source.name, line, "has a message whose parts are nested too deeply") from error
        attachment_count += decoder.attachment_count
        if text := BREAK.join(filter(None, subject + body)):
            yield Cell(row, line, _get_header(message, id_column or "Message-ID") or None, text)
    if attachment_count:
        log_warning("%s: skipped attachments (%d)", source.name, attachment_count)


def _split_messages(source: Source, is_mbox: bool) -> Iterator[tuple[int, bytes]]:
    """Yield each message's first line number and its bytes. `mailbox.mbox` can read neither a pipe nor an archive."""
    first_line, content = 1, bytearray()
    for line_number, line in enumerate(_read_binary_lines(source), 1):
        if line_number == 1:
            line = line.removeprefix(codecs.BOM_UTF8)
        if is_mbox and _MBOX_SEPARATOR.match(line):
            if content:
                yield first_line, bytes(content)
            first_line, content = line_number, bytearray()
        elif content or line.strip():
            content += line[1:] if is_mbox and _ESCAPED_FROM.match(line) else line
            if len(content) > MAX_MESSAGE_SIZE:
                raise InputError(source.name, first_line, f"has a message of over {MAX_MESSAGE_SIZE:,} bytes")
    if content:
        yield first_line, bytes(content)


def _read_binary_lines(source: Source) -> Iterator[bytes]:
    """Each part of a message declares its own charset, so the file cannot be decoded as a whole."""
    if source.pending_blocks and source.size is None:  # format detection has started to decode a pipe
        yield from (f"{line}\n".encode(source.encoding) for line in source.lines())
        return
    with source.open() as stream:
        yield from iter(partial(stream.readline, MAX_MESSAGE_SIZE + 1), b"")


def _get_header(message: Message, name: str) -> str:
    return " ".join(str(message.get(name, "")).split())


@dataclass
class _BodyDecoder:
    source: Source
    line: int
    attachment_count: int = 0

    def extract_texts(self, part: Message) -> list[str]:
        """Return the text of each inline part. Of alternatives, the first that has text is used: the plainest."""
        if part.is_multipart():  # also a forwarded message
            texts = []
            for child in part.get_payload():
                texts += self.extract_texts(child) if isinstance(child, Message) else []
                if texts and part.get_content_subtype() == "alternative":
                    break
            return texts
        # A multipart with no valid boundary has one payload, which is read as text.
        is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
        if not is_text or part.get_content_disposition() == "attachment":
            self.attachment_count += 1
            return []
        text = self._decode_payload(part).replace("\r\n", "\n")
        if part.get_content_subtype() == "html":
            text = self._render_html(text)
        return [text.strip()] if text.strip() else []

    def _decode_payload(self, part: Message) -> str:
        payload = part.get_payload(decode=True)
        assert isinstance(payload, bytes)
        charset = part.get_content_charset() or self.source.encoding
        try:
            return payload.decode(charset)
        except ValueError, LookupError:  # one bad message must not stop a whole mailbox
            template = "%s:%d: the message is not valid %r text, so undecodable bytes are replaced"
            log_warning(template, self.source.name, self.line, charset)
            return payload.decode(errors="replace")

    def _render_html(self, html: str) -> str:
        try:
            text = "".join(join_segments(extract_html_text(self.source.name, [html])))
        except InputError:  # truncated; its complete tags are removed later, like those in any other cell
            return html
        return re.sub(r"\s*\n\s*\n\s*", BREAK, re.sub(r"[^\S\n]+", " ", text))
