"""CoNLL-U's split words and column layouts."""

import pytest

from wordsense import InputError
from wordsense.inputs.conllu import read_tagged_sentences
from wordsense.inputs.registry import detect_format
from wordsense.inputs.sources import Source


def format_sentence(text):
    """Expand `FORM/UPOS/XPOS/DEPREL` tokens to ten columns. A trailing `+` stands for `SpaceAfter=No`."""
    lines = []
    for token_id, token in enumerate(text.split(), 1):
        form, upos, xpos, relation = [*token.removesuffix("+").split("/"), "_", "_", "_"][:4]
        misc = "SpaceAfter=No" if token.endswith("+") else "_"
        lines.append(f"{token_id}\t{form}\t_\t{upos}\t{xpos}\t_\t_\t{relation}\t_\t{misc}\n")
    return "".join(lines)


def read_tokens(content):
    return [token for _, tokens in read_tagged_sentences(Source.from_text(content)) for token in tokens]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("my son/NOUN+ -+ in/ADP+ -+ law/NOUN+ .", "my/_ son-in-law/_ ./_"),
        ("a T/NOUN+ -+ shirt/NOUN", "a/_ T-shirt/NOUN"),
        ("an e-+ mail", "an/_ e-mail/_"),
        ("well -/PUNCT/HYPH known - yes", "well-known/_ -/_ yes/_"),
        ("good+ -/PUNCT/HYPH bad -+ ugly+ -", "good/_ -/PUNCT bad/_ -/_ ugly/_ -/_"),
        ("note/NOUN/GW book/X/NN/goeswith", "notebook/NOUN"),
        ("over/X/GW due/ADJ/JJ/goeswith now", "overdue/ADJ now/_"),
    ],
)
def test_split_words_are_merged(sentence, expected):
    assert " ".join(f"{token.word}/{token.upos}" for token in read_tokens(format_sentence(sentence))) == expected


def test_merged_words_get_senses_and_their_first_line(classic, write):
    path = write(format_sentence("My son+ -+ in+ -+ law note/NOUN book/X/_/goeswith"), "a.conllu")
    assert [(p.lemma, p.line) for p in classic.predict_files(path)] == [("son-in-law", 2), ("notebook", 7)]


@pytest.mark.parametrize(
    "content",
    [
        "# global.columns = ID FORM UPOS HEAD DEPREL MISC\n1\t#duck\tVERB\t0\troot\t_\n",
        "# global.columns = FORM PARSEME:MWE UPOS\n#duck\t*\tVERB\n",
        "# sent_id = 1\n1\t#duck\t_\tVERB" + "\t_" * 15 + "\n",
    ],
)
def test_column_layouts_are_detected_and_read(content):
    assert detect_format(Source.from_text(content))[0] == "conllu"
    assert read_tokens(content) == [("#duck", "VERB", "_", 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# global.columns = ID LEMMA\n", ":1: global.columns must include FORM"),
        ("# global.columns = ID FORM UPOS\n1\tduck\n", ":2: expected ID, FORM, UPOS"),
        ("A line of plain prose here\n", ":1: expected ID, FORM, LEMMA, UPOS, XPOS"),
    ],
)
def test_missing_columns_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        read_tokens(content)
