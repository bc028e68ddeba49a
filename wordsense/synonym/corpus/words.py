"""The definition of words and sentences, and the normalization of query terms.

A word is a run of letters and digits with their combining marks, lowercased, in NFC.
`.`, `!`, `?` and the end of a file end a sentence. `tokenizer` applies the same definition to a corpus.
"""

import unicodedata

from wordsense.text.spelling import straighten_quotes

SENTENCE_TERMINATORS = ".!?"


def is_word_character(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character).startswith("M")


def fold_case(text: str) -> str:
    """Lowercase `text` and normalize it to NFC."""
    return unicodedata.normalize("NFC", text.lower())


def find_words(text: str) -> list[str]:
    """Split a short text, such as a query, into words."""
    if text.isascii() and text.isalnum():
        return [text.lower()]
    words, current = [], ""
    for character in text + " ":
        if character.isalnum() or (current and is_word_character(character)):  # a mark cannot start a word
            current += character
        elif current:
            words.append(fold_case(current))
            current = ""
    return words


def strip_term(text: str) -> str:
    """Return a word or phrase in NFC, without surrounding punctuation."""
    if text.isascii() and text.isalnum():
        return text
    text = "".join(c if c.isalnum() else straighten_quotes(c) for c in text)  # the Ukrainian apostrophe is a letter
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    indices = [index for index, character in enumerate(text) if is_word_character(character)]
    return text[indices[0] : indices[-1] + 1] if indices else ""


def normalize_term(text: str) -> str:
    """Return a word or phrase in lowercase NFC, without surrounding punctuation."""
    return strip_term(text.lower())
