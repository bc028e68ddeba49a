"""Train gensim on a file with one sentence per line. Usage: defaults|skip-gram TEXT OUTPUT"""

import os
import sys

from gensim.models import Word2Vec  # ty: ignore[import-not-found]

CONFIGS = {"defaults": {}, "skip-gram": {"sg": 1, "epochs": 20, "min_count": 1, "sample": 1e-4}}

config, text, output = sys.argv[1:]
# corpus_file is gensim's fastest input mode.
model = Word2Vec(corpus_file=text, workers=os.cpu_count(), **CONFIGS[config])
model.wv.save_word2vec_format(output, binary=True)
