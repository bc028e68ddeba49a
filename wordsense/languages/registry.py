"""The languages by code. A language's module is imported on first use."""

from importlib import import_module
from typing import NamedTuple

from wordsense.errors import check_choice
from wordsense.text.language import Language


class LanguageEntry(NamedTuple):
    module: str  # relative to the package
    class_name: str
    morphology_module: str  # the code behind `build_lexicon`, on which a compiled inventory depends


DEFAULT_LANGUAGE = "en"
LANGUAGES = {"en": LanguageEntry("languages.en.language", "English", "languages.en.morphology")}


def get_language_class(code: str) -> type[Language]:
    check_choice("lang", code, LANGUAGES)
    entry = LANGUAGES[code]
    return getattr(import_module(f"wordsense.{entry.module}"), entry.class_name)
