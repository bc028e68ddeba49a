"""Builders of small WN-LMF documents, and a toy wordnet that several tests share."""


def entry(word, pos, *senses, inside=""):
    """Each of `senses` is (id, synset id), optionally with the XML that follows those attributes."""
    elements = "".join(f'<Sense id="t-{key}" synset="{synset}"{"".join(rest) or "/>"}' for key, synset, *rest in senses)
    lemma = f'<Lemma writtenForm="{word}" partOfSpeech="{pos}"/>'
    return f'<LexicalEntry id="t-{word.replace(" ", "_")}-{pos}">{lemma}{inside}{elements}</LexicalEntry>\n'


def synset(name, definition, attributes="", inside=""):
    return f'<Synset id="{name}" {attributes}><Definition>{definition}</Definition>{inside}</Synset>\n'


def lmf(*elements, language="en"):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.3.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="toy" version="7" language="{language}">
{"".join(elements)}</Lexicon></LexicalResource>"""


MONEY, LAND, DATA = "bank%1:14:00::", "bank%1:17:01::", "bank%1:06:77::"
EXAMPLES = '<Example>the bank said, "no"</Example><Example>"a bank\n  loan"</Example>'
TOY = lmf(
    entry("bank", "n", ("bank__1.06.77..", "data"), ("bank__1.14.00..", "t-00000042-n"), ("bank__1.17.01..", "land")),
    entry("Bank", "n", ("bank__1.14.55..", "t-00000042-n")),
    entry("banking company", "n", ("banking_company__1.14.66..", "t-00000042-n")),
    entry("o'clock", "r", ("o-ap-clock__4.02.00..", "hour")),
    entry("last", "a", ("last__5.00.00.late.00", "end")),
    entry("concluding", "a", ("concluding__5.00.00.closing.00", "end")),
    entry(
        "glorp",
        "v",
        ("a", "glorp", ' subcat="i t"><SenseRelation relType="derivation" target="t-bank__1.17.01.."/></Sense>'),
        inside='<Form writtenForm="glarp"/>',
    ),
    entry("zib", "v", ("b", "zib"), inside='<SyntacticBehaviour subcategorizationFrame="Something ----s"/>'),
    entry("of", "p", ("of", "of")),
    synset("data", "a store of records", 'ili="in"', '<SynsetRelation relType="hypernym" target="land"/>'),
    synset(
        "t-00000042-n",
        'a firm that keeps money, "dough"',
        'ili="i9" lexfile="noun.group" members="t-banking_company-n t-bank-n t-Bank-n"',
        EXAMPLES,
    ),
    synset("land", "ground beside a river"),
    synset("hour", "by the hour"),
    synset("end", "after all the others"),
    synset("glorp", "eat noisily", inside='<SynsetRelation relType="similar" target="zib"/>'),
    synset("zib", "hum"),
    synset("of", "belonging to"),
    '<SyntacticBehaviour id="i" subcategorizationFrame="Somebody ----s"/>',
    '<SyntacticBehaviour id="t" subcategorizationFrame="Somebody ----s something"/>',
)
