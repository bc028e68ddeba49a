"""Synonym questions and their file formats: the handout's `word answer choice choice ...`, or a table with a header."""

import re
from typing import NamedTuple

from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.sources import Source
from wordsense.inputs.typed_rows import DelimitedRow, read_rows
from wordsense.synonym.corpus.words import normalize_term

# Patterns for column names. `re` compiles them on first use, which a file without a header mostly avoids.
_WORD_COLUMN = r"((target|question|head) ?)?word|question|target|stem|prompt|term"
_ANSWER_COLUMN = r"((correct|right) )?answer( key)?|correct|key|solution|synonym"
_DISTRACTOR_COLUMN = r"(distractor|wrong( answer)?|incorrect|foil)s? ?\w?"
_CHOICE_COLUMN = rf"(choice|option|opt|candidate|alternative|alt|answer)s? ?\w?|[a-z]? ?\d+|[a-z]|{_DISTRACTOR_COLUMN}"
_METADATA_COLUMN = r"|(note|comment|remark|hint|source|level|difficulty|explanation|category|id|no|number|pos)s?"
_MAX_TITLE_ROWS = 5
_FORMAT_HINT = "; if the first choice is always the answer, pass --answer-first (and start a title or comment with #)"


class Question(NamedTuple):
    """A multiple-choice synonym question. `answer` is one of `choices`."""

    word: str
    answer: str
    choices: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.word, self.answer, *self.choices])

    def normalize(self) -> Question:
        """Return the question in lowercase, without punctuation around its terms."""
        choices = tuple(map(normalize_term, self.choices))
        return Question(normalize_term(self.word), normalize_term(self.answer), choices)


class _Header(NamedTuple):
    delimiter: str
    names: list[str]
    word_column: int
    answer_column: int
    choice_columns: list[int]

    @property
    def has_only_distractors(self) -> bool:
        return all(re.fullmatch(_DISTRACTOR_COLUMN, self.names[column]) for column in self.choice_columns)

    @property
    def unused_names(self) -> list[str]:
        used_columns = {self.word_column, self.answer_column, *self.choice_columns}
        return [name for column, name in enumerate(self.names) if name and column not in used_columns]

    def extract_terms(self, row: DelimitedRow) -> list[str]:
        """Return the word, the answer and the choices. If the last column is a choice, extra cells are choices too."""
        cells = row.cells(self.delimiter)
        extra_cells = cells[len(self.names) :]
        if extra_cells and self.choice_columns[-1] != len(self.names) - 1:
            raise row.error(f"has {len(cells)} fields and the header has {len(self.names)}")
        cells += [""] * (len(self.names) - len(cells))
        choices = [choice for choice in [*(cells[column] for column in self.choice_columns), *extra_cells] if choice]
        answer = cells[self.answer_column]
        if answer.lower() not in map(str.lower, choices):  # it may be a label: `B` for the column `option b`
            choice_by_label = {self.names[column].split()[-1]: cells[column] for column in self.choice_columns}
            answer = choice_by_label.get(answer.lower(), answer)
        return [cells[self.word_column], answer, *choices]


def read_questions(source: Source, answer_first: bool = False, notes: list[str] | None = None) -> list[Question]:
    """Read questions without normalizing their terms.

    With `answer_first`, the answer is not repeated among the choices. Unused columns are reported in `notes`.
    """
    rows = list(read_rows(source))
    header, rows = _split_header(rows, answer_first)
    if header:
        answer_first |= header.has_only_distractors
        if header.unused_names and notes is not None:
            notes.append(f"{source.name}: ignored columns that hold no choices: {', '.join(header.unused_names)}.")
    questions: list[Question] = []
    for row in rows:
        terms = header.extract_terms(row) if header else row.fields()
        questions.append(_parse_question(row, terms, answer_first, "" if questions else _FORMAT_HINT))
    if not questions:
        raise InputError(source.name, None, "has no questions")
    return questions


def _split_header(rows: list[DelimitedRow], answer_first: bool) -> tuple[_Header | None, list[DelimitedRow]]:
    """Return the header, if there is one, and the rows after it. Only titles may precede a header."""
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        if _is_question(row):
            break
        if header := _parse_header(row, answer_first):
            if answer_first and any(earlier.delimiter == header.delimiter for earlier in rows[:index]):
                break
            return header, rows[index + 1 :]
    return None, rows


def _parse_header(row: DelimitedRow, answer_first: bool) -> _Header | None:
    names = row.headings()
    answer_column = next((column for column, name in enumerate(names) if re.fullmatch(_ANSWER_COLUMN, name)), None)
    if answer_column is None:
        return None
    other_columns = [
        column
        for column, name in enumerate(names)
        if column != answer_column and not re.fullmatch(_METADATA_COLUMN, name)
    ]
    word_columns = [column for column in other_columns if re.fullmatch(_WORD_COLUMN, names[column])]
    choice_columns = [column for column in other_columns if re.fullmatch(_CHOICE_COLUMN, names[column])]
    if len(other_columns) < 2:
        return None
    # With `answer_first`, `reply answer road sky` is a question, so a header needs a second known name.
    if not (word_columns or choice_columns or (names[1] in ("answer", "correct") and not answer_first)):
        return None
    word_column = (word_columns or other_columns)[0]
    choice_columns = [column for column in choice_columns or other_columns if column != word_column]
    return _Header(row.delimiter, names, word_column, answer_column, choice_columns)


def _is_question(row: DelimitedRow) -> bool:
    terms = [normalize_term(field) for field in row.fields()]
    return len(terms) > 3 and terms[1] in terms[2:]


def _parse_question(row: DelimitedRow, terms: list[str], answer_first: bool, hint: str) -> Question:
    if len(terms) < (3 if answer_first else 4):
        raise row.error(f"expected a word, its answer and two or more choices, found {quote_excerpt(row.text)}{hint}")
    for term in terms:
        if not normalize_term(term):
            raise row.error(f"{quote_excerpt(term)} is not a word")
    word, answer, *choices = terms
    if answer_first:  # the first choice wins a tie, so the answer goes last
        return Question(word, answer, (*(choice for choice in choices if choice != answer), answer))
    matches = [choice for choice in choices if normalize_term(choice) == normalize_term(answer)]
    if not matches:
        raise row.error(f"the answer {quote_excerpt(answer)} is not among the choices{hint}")
    return Question(word, answer if answer in matches else matches[0], tuple(choices))
