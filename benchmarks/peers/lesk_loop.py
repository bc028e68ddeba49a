"""Call `lesk` once for each target of a corpus. Usage: nltk.wsd|wordsense.nltk FILE.data.xml"""

import sys
from importlib import import_module
from xml.etree import ElementTree

POS_LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}

module, corpus = sys.argv[1:]
lesk, answered_count = import_module(module).lesk, 0
for sentence in ElementTree.parse(corpus).iter("sentence"):
    words = [token.text for token in sentence]
    for target in sentence.iter("instance"):
        answered_count += lesk(words, target.attrib["lemma"], POS_LETTERS[target.attrib["pos"]]) is not None
print(answered_count)
