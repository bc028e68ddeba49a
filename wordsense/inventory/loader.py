"""Load an inventory: locate its files, compile them on first use, and overlay a glossary."""

from pathlib import Path
from typing import Any

from wordsense.build_info import is_compiled
from wordsense.inputs.log import log_warning
from wordsense.inventory.glossary.glossary import Glossary, GlossarySource
from wordsense.inventory.inventory import Inventory
from wordsense.languages.registry import DEFAULT_LANGUAGE, LANGUAGES, get_language_class
from wordsense.storage.archive import NamedArrays
from wordsense.storage.cache import load_or_build
from wordsense.storage.files import BUNDLED_WORDNET, StrPath
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code, fingerprint_files
from wordsense.text.language import Language


def load_inventory(wordnet: StrPath | None = None, glossary: Any = None, lang: str = DEFAULT_LANGUAGE) -> Inventory:
    """Open a sense inventory from the cache, compiling it first if necessary.

    Args:
        wordnet: A WN-LMF file, a `dict/` directory, a tar or zip of one, or the name `oewn`. None is WordNet 3.0.
        glossary: A path, a data frame or dictionaries with the user's own senses and examples.
        lang: The code of the language whose morphology inflects the lemmas.

    Raises:
        WordsenseError: A file is missing or malformed.
    """
    inventory = _load_bundled() if wordnet is None else _load_edition(_resolve_wordnet_path(wordnet), lang)
    return inventory if glossary is None else _overlay_glossary(inventory, GlossarySource(glossary), lang)


def load_language(inventory: Inventory, lang: str = DEFAULT_LANGUAGE) -> Language:
    """Return the language `lang`, set up to find the headwords of `inventory`."""
    bundled = inventory.base if inventory.is_bundled else _load_bundled()
    return get_language_class(lang)(bundled.headwords, inventory.headwords)


def split_words(text: str, lang: str = DEFAULT_LANGUAGE) -> list[str]:
    """Tokenize `text` in the language `lang`, for a reader that has no inventory."""
    return get_language_class(lang).split_words(text)


def _load_bundled() -> Inventory:
    def compile_arrays() -> NamedArrays:
        from wordsense.inventory.compiler import compile_bundled

        if not is_compiled():  # pip hides the build's own warning, so the first run repeats it
            log_warning("this is the slower pure-Python build; install a C compiler and reinstall for the compiled one")
        return compile_bundled(get_language_class(DEFAULT_LANGUAGE).build_lexicon).items()

    code = fingerprint_code("inventory.compiler", LANGUAGES[DEFAULT_LANGUAGE].morphology_module)
    fingerprint = compute_fingerprint(code, BUNDLED_WORDNET.stat().st_size)  # the build verifies its SHA-256
    archive = load_or_build("wordnet-bundled", fingerprint, compile_arrays)
    return Inventory(archive.__getitem__, path=None, cache_name="bundled", fingerprint=fingerprint)


def _load_edition(path: Path, lang: str) -> Inventory:
    from wordsense.inventory.readers.wndb import list_database_paths

    def compile_arrays() -> NamedArrays:
        from wordsense.inventory.editions import compile_edition

        return compile_edition(path, _load_bundled(), get_language_class(lang).build_lexicon).items()

    name = compute_fingerprint(str(path))
    code = fingerprint_code("inventory.editions", LANGUAGES[lang].morphology_module)
    fingerprint = compute_fingerprint(code, fingerprint_files(*list_database_paths(path)))
    archive = load_or_build(f"wordnet-{name}", fingerprint, compile_arrays)
    return Inventory(archive.__getitem__, path=path, cache_name=name, fingerprint=fingerprint)


def _overlay_glossary(base: Inventory, source: GlossarySource, lang: str) -> Inventory:
    from wordsense.inventory.glossary.overlay import overlay_arrays

    def compile_arrays() -> NamedArrays:
        from wordsense.inventory.glossary.compiler import compile_glossary

        return compile_glossary(source.read_rows(), base, load_language(base, lang)).items()

    code = fingerprint_code("inventory.glossary.compiler", LANGUAGES[lang].module)
    glossary = Glossary(source, base.cache_name, compute_fingerprint(code, base.fingerprint), compile_arrays)
    changed = overlay_arrays(base.get_array, glossary.arrays.__getitem__) if glossary.redefines_words else {}
    return Inventory(
        lambda name: changed[name] if name in changed else base.get_array(name),
        path=base.path,
        cache_name=base.cache_name,
        fingerprint=glossary.fingerprint,
        base=base,
        glossary=glossary,
    )


def _resolve_wordnet_path(wordnet: StrPath) -> Path:
    """A file or directory named `oewn` takes precedence over the catalog's."""
    if str(wordnet) == "oewn" and not Path(wordnet).exists():
        from wordsense.storage.catalog import fetch_dataset

        [wordnet] = fetch_dataset("oewn")
    return Path(wordnet).resolve()
