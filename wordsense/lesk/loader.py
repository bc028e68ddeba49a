"""The one place that chooses a pipeline's language, inventory and scorer."""

import os
from pathlib import Path
from typing import Any

from wordsense.errors import check_choice, require_extra
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory, load_language
from wordsense.lesk.features.embedding import Embedder
from wordsense.lesk.features.encoder.spec import EncoderSpec
from wordsense.lesk.features.mlp.runtime import ContextMLP
from wordsense.lesk.features.mlp.words import WordVectors
from wordsense.lesk.features.prior import PriorFeatures
from wordsense.lesk.features.sense_vectors import SenseVectors
from wordsense.lesk.options import SCOPES, ClassicSettings, PipelineOptions, make_classic_settings
from wordsense.lesk.pipeline import Pipeline
from wordsense.lesk.scorers.base import FirstSenseScorer, Scorer
from wordsense.lesk.scorers.classic import ClassicScorer
from wordsense.lesk.scorers.glosses import load_glosses
from wordsense.lesk.scorers.log_linear import LogLinearScorer, Weights, read_weights
from wordsense.lesk.scorers.registry import CLASSIC, PRESETS, resolve_method
from wordsense.storage.cache import load_or_build
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code
from wordsense.text.language import Language
from wordsense.text.stopwords import load_stopwords


class LoadedPipeline(Pipeline):
    """A pipeline with the options that load it again. It pickles as those options."""

    def __init__(self, language: Language, inventory: Inventory, scorer: Scorer, options: PipelineOptions) -> None:
        super().__init__(language, inventory, scorer, options.scope)
        self.options, self.method = options, resolve_method(options)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_pipeline, (self.options,)

    def get_settings(self) -> dict[str, Any]:
        """Return what a report shows of the method and the inventory."""
        return {"method": self.method} | self.scorer.get_settings() | self.inventory.get_settings()


def load_pipeline(options: PipelineOptions) -> LoadedPipeline:
    """Load the parts that `options` name, building their cache entries on first use."""
    check_choice("scope", options.scope, SCOPES)
    method = resolve_method(options)
    inventory = load_inventory(options.wordnet, options.glossary)
    language = load_language(inventory)
    if method == CLASSIC:
        settings = make_classic_settings(options.context, options.signature, options.window, options.similarity)
        stopwords = load_stopwords("builtin" if options.stopwords is None else options.stopwords)
        scorer: Scorer = load_classic_scorer(inventory, settings, stopwords)
    else:
        scorer = load_log_linear_scorer(language, inventory, options._replace(method=method), read_weights(method))
    glossary = inventory.glossary and inventory.glossary.source.location
    resolved = options._replace(method=method, wordnet=inventory.path, glossary=glossary)
    return LoadedPipeline(language, inventory, scorer, resolved)


def load_baseline_pipeline(inventory: Inventory) -> Pipeline:
    """Return a pipeline with no model, for preparing batches."""
    return Pipeline(load_language(inventory), inventory, FirstSenseScorer())


def load_classic_scorer(inventory: Inventory, settings: ClassicSettings, stopwords: frozenset[str]) -> ClassicScorer:
    return ClassicScorer(inventory, load_glosses(inventory, load_language(inventory.base)), settings, stopwords)


def load_log_linear_scorer(
    language: Language, inventory: Inventory, options: PipelineOptions, weights: Weights
) -> LogLinearScorer:
    """`options.method` names one of `PRESETS`."""
    preset, mlp = PRESETS[str(options.method)], ContextMLP()
    bundled = inventory.base if inventory.is_bundled else load_inventory()
    embedders: list[Embedder] = [mlp]
    settings = {"scope": options.scope}
    if preset.encoder:
        embedders.append(load_encoder(preset.encoder, options.neural_base))
        settings = {"base": preset.encoder.repository} | settings
    sense_vectors = {each.name: _load_sense_vectors(each, inventory, bundled, mlp.words) for each in embedders}
    glossary_scorer = None
    if inventory.glossary:
        from wordsense.lesk.features.glossary import GlossaryScorer

        prepare_batches = Pipeline(language, inventory, FirstSenseScorer()).prepare_batches
        glossary_scorer = GlossaryScorer(
            inventory, inventory.glossary, embedders[-1], mlp.words, weights,
            lambda documents: (prepared.batch for prepared in prepare_batches(documents)),
        )  # fmt: skip
    prior = PriorFeatures(inventory, bundled)
    return LogLinearScorer(embedders, sense_vectors, prior, glossary_scorer, weights, preset.thresholds, settings)


def load_encoder(spec: EncoderSpec, base_directory: Path | None = None) -> Embedder:
    require_extra("neural", "onnxruntime", "tokenizers", "safetensors", "huggingface_hub")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import
    from wordsense.lesk.features.encoder.runtime import Encoder

    return Encoder(spec, base_directory)


def _load_sense_vectors(
    embedder: Embedder, inventory: Inventory, bundled: Inventory, words: WordVectors
) -> SenseVectors:
    if inventory.is_bundled:
        return SenseVectors(inventory, embedder.synsets, embedder.synset_vectors)
    from wordsense.lesk.features.embedding_transfer import transfer_vectors

    wordnet, language = inventory.base, load_language(bundled)
    code = fingerprint_code("lesk.features.embedding_transfer")
    arrays = load_or_build(
        f"{embedder.name}-senses-{wordnet.cache_name}",
        compute_fingerprint(code, language.fingerprint, embedder.fingerprint, wordnet.fingerprint),
        lambda: transfer_vectors(embedder, wordnet, bundled, language, words),
    )
    return SenseVectors(inventory, arrays["synsets"], arrays["vectors"])
