"""Time GlossBERT's workload: one bert-base pass over the sentence and gloss of every candidate sense.

Usage: PAIRS, a file of `sentence TAB gloss` lines. Prints the seconds spent in the passes. It needs
torch. The weights are random, which does not affect the time. Batches are sorted by length to minimize padding.
"""

import sys
import time
from pathlib import Path

import torch
from tokenizers import Tokenizer

from wordsense.lesk.features.encoder.spec import MINILM, TOKENIZER

tokenizer = Tokenizer.from_file(str(MINILM.fetch_base_file(TOKENIZER)))  # bert-base-uncased's vocabulary
tokenizer.no_padding()
tokenizer.no_truncation()
pairs = [tuple(line.split("\t")) for line in Path(sys.argv[1]).read_text("utf-8").splitlines()]
lengths = sorted(len(encoding.ids) for encoding in tokenizer.encode_batch(pairs))
layer = torch.nn.TransformerEncoderLayer(768, 12, 3072, activation="gelu", batch_first=True)
bert = torch.nn.TransformerEncoder(layer, 12).eval()
with torch.inference_mode():
    bert(torch.randn(16, 64, 768))
    started = time.perf_counter()
    for start in range(0, len(lengths), 16):
        batch_lengths = lengths[start : start + 16]
        bert(torch.randn(len(batch_lengths), batch_lengths[-1], 768))
print(time.perf_counter() - started)
