"""The MLP's forward pass. It uses only operations that numpy and torch share, so training runs this same function."""

from collections.abc import Callable, Mapping
from typing import Any

from wordsense.lesk.features.mlp.context import ContextFeatures
from wordsense.text.pos import TAG_COUNT

# The output's columns: the target's vector, a logit for each tag, one for a phrase, and one for modernity.
TAGS, PHRASE, MODERNITY = slice(-TAG_COUNT - 2, -2), -2, -1
VECTOR = slice(TAGS.start)
_TOPIC_SMOOTHING = 1  # added to a topic's squared norm, so that one word alone is not decisive


def forward(
    weights: Mapping[str, Any],
    features: ContextFeatures,
    gather: Callable[[Any, Any], Any],
    matmul: Callable[[Any, Any], Any],
) -> Any:
    """Return [target, output]. `gather(table, ids)` looks up rows."""
    tokens = gather(weights["word_vectors"], features.lemmas) + gather(weights["form_vectors"], features.forms)
    tokens = tokens + matmul(features.token_features, weights["traits"])
    slots = weights["pooling"] @ gather(tokens, features.windows)  # [target, slot, dimension]; slot 0 is the target
    topics = features.topics * ((features.topics * features.topics).sum(2)[:, :, None] + _TOPIC_SMOOTHING) ** -0.5
    topics = topics.reshape(len(topics), -1)

    # The first `width` columns of these two feed the hidden layer. The rest are a residual connection to the output.
    width = len(weights["output"])
    from_target = matmul(slots[:, 0], weights["target"])
    from_topics = gather(matmul(topics, weights["topics"][: topics.shape[1]]) + weights["bias"], features.sentences)
    hidden = (matmul(slots.reshape(len(slots), -1), weights["slots"]) + from_topics[:, :width]).clip(min=0)
    gated = hidden * (1 + from_target[:, :width])
    return matmul(gated, weights["output"]) + from_target[:, width:] + from_topics[:, width:]
