"""`wordsense lesk senses`"""

import sys
from typing import Annotated

import typer

from wordsense import WordsenseError, lesk
from wordsense.cli.lesk.options import Glossary, Pos, app
from wordsense.cli.options import Encoding, Format, FormatOption, Progress, WordNetPath, format_examples
from wordsense.cli.printing import print_report
from wordsense.errors import quote_excerpt
from wordsense.output.senses import format_entries
from wordsense.output.table import write_settings
from wordsense.report import Report
from wordsense.text.pos import POS_LETTERS, POS_NAMES


@app.command(epilog=format_examples("lesk senses bank --pos noun", 'lesk senses "took off"', "lesk senses seat.n.03"))
def senses(
    word: Annotated[
        str, typer.Argument(description="A word or phrase, in any inflection; or a key, a synset or an offset id.")
    ],
    pos: Pos = None,
    wordnet: WordNetPath = None,
    glossary: Glossary = None,
    encoding: Encoding = "utf-8",
    form: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """List the senses of a word, with their synonyms and hypernyms."""
    disambiguator = lesk.Lesk(wordnet=wordnet, glossary=glossary, encoding=encoding)
    if not (entries := disambiguator.senses(word, pos)):
        available_pos = dict.fromkeys(POS_NAMES[POS_LETTERS.index(entry.pos)] for entry in disambiguator.senses(word))
        hint = f" with --pos {pos}; it has the {' and the '.join(available_pos)}" if available_pos else ""
        raise WordsenseError(f"{quote_excerpt(word)} is not in WordNet{hint}")
    report = Report(disambiguator.inventory.get_settings(), [dict(entry.row()) for entry in entries])
    if form == Format.table:
        print(*format_entries(report.results, sys.stdout.isatty()), sep="\n")
        write_settings(report.settings, sys.stdout)
    else:
        print_report(report, form)
