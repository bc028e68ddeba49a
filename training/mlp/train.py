"""Label raw text with the trained `neural` encoder, distill the MLP from those labels, and write data/extended.npz."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from training.checkpoints import load_or_compute, write_trained_archive
from training.corpus import compute_accuracy, make_argument_parser, make_labeled_batch, read_semeval2007, split_semcor
from training.encoder.config import TRAINING_CONFIGS
from training.encoder.train import Trainer, compute_learning_rate_scale
from training.mlp import vocabulary
from training.mlp.distillation import MLP_CHECKPOINT_DIRECTORY, LabeledShard, Teacher, prepare_shard
from training.mlp.model import Student
from training.mlp.texts import read_document_shards
from wordsense.arrays.quantization import quantize
from wordsense.arrays.strings import StringTable, pack_lines
from wordsense.arrays.vectors import normalize_rows
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory
from wordsense.lesk.batch import Batch
from wordsense.lesk.features.embedding_transfer import find_ambiguous_synsets
from wordsense.lesk.features.mlp import layers
from wordsense.lesk.features.mlp.context import ContextFeatures, extract_context_features
from wordsense.lesk.features.mlp.words import TRAINED_PATH, WordVectors
from wordsense.text.document import Document

SENSE_DIMENSIONS = 192
EPOCHS, SEED = 6, 0
BATCH_SIZE, RUN_LENGTH = 2048, 8  # in targets; a batch consists of runs of adjacent targets, which share tokens
# A sense with n times SUBSAMPLING_THRESHOLD targets has n ** SUBSAMPLING_EXPONENT of them in each epoch.
SUBSAMPLING_THRESHOLD, SUBSAMPLING_EXPONENT = 30, -0.35
# In standard deviations. Together they keep the file under 15 MB.
QUANTIZATION_SCALES = {"word_vectors": 0.35, "form_vectors": 0.3, "senses": 0.4}


class DistillationData(NamedTuple):
    shards: list[LabeledShard]
    words: WordVectors
    forms: StringTable
    synset_vectors: np.ndarray  # the teacher's, projected into the MLP's sense space


class ValidationSet(NamedTuple):
    batch: Batch
    is_correct: np.ndarray
    features: ContextFeatures


def compute_sampling_probabilities(shards: list[LabeledShard], sense_count: int) -> list[np.ndarray]:
    """Return, for each shard, the probability that an epoch includes each of its targets."""
    top_senses = [
        shard.batch.senses.values[shard.batch.senses.with_values(shard.probabilities).find_top_k(1).values]
        for shard in shards
    ]
    counts = np.bincount(np.concatenate(top_senses), minlength=sense_count)
    return [(counts[senses] / SUBSAMPLING_THRESHOLD).clip(min=1) ** SUBSAMPLING_EXPONENT for senses in top_senses]


def sample_epoch(sampling_probabilities: list[np.ndarray], rng: np.random.Generator) -> list[tuple[int, np.ndarray]]:
    """Return each step's shard index and targets, in random order."""
    steps = []
    for shard_index, probabilities in enumerate(sampling_probabilities):
        targets = np.flatnonzero(rng.random(len(probabilities)) < probabilities)
        runs = rng.permutation(targets[: len(targets) // RUN_LENGTH * RUN_LENGTH].reshape(-1, RUN_LENGTH))
        steps += [(shard_index, part.ravel()) for part in np.array_split(runs, -(-runs.size // BATCH_SIZE))]
    return [steps[index] for index in rng.permutation(len(steps))]


@torch.no_grad()
def measure_accuracy(student: Student, validation_set: ValidationSet) -> float:
    batch, is_correct, features = validation_set
    vectors = functional.normalize(student.compute_outputs(features)[:, layers.VECTOR], dim=1)
    logits = student.compute_logits(vectors, batch.senses.values, batch.senses.row_indices)
    return compute_accuracy(batch, logits.numpy(), is_correct)


def train_student(student: Student, data: DistillationData, validation_sets: dict[str, ValidationSet]) -> None:
    features = [extract_context_features(shard.batch, data.words, data.forms) for shard in data.shards]
    rng = np.random.default_rng(SEED)
    sampling_probabilities = compute_sampling_probabilities(data.shards, len(student.sense_rows))
    for epoch in range(EPOCHS):
        steps, losses = sample_epoch(sampling_probabilities, rng), []
        for step, (shard_index, targets) in enumerate(steps):
            scale = compute_learning_rate_scale((epoch + (step + 1) / len(steps)) / EPOCHS)
            losses.append(student.run_step(data.shards[shard_index], features[shard_index], targets, scale, rng))
        scores = ", ".join(f"{name} {measure_accuracy(student, each):.1f}" for name, each in validation_sets.items())
        print(f"after epoch {epoch} of {len(steps)} steps: loss {np.mean(losses):.3f}, {scores}", flush=True)


def write_student(student: Student, words: WordVectors, forms: StringTable, synsets: np.ndarray) -> None:
    tensors = {name: tensor.detach().numpy() for name, tensor in student.parameters.items()}
    tensors["word_vectors"] = words.vectors
    tensors["senses"] = normalize_rows(student.sense_embeddings.weight.detach().numpy())
    arrays = {"synsets": synsets, "importance": words.importance.astype(np.float16)}
    for name, strings in (("words", words.words), ("forms", forms)):
        arrays[name] = pack_lines(vocabulary.list_strings(strings))
    for name, tensor in tensors.items():
        arrays |= quantize(name, tensor, QUANTIZATION_SCALES.get(name, 0) * tensor.std())
    write_trained_archive(TRAINED_PATH, {"tensors": list(tensors)}, arrays)


def build_distillation_data(document_shards: list[list[Document]], inventory: Inventory) -> DistillationData:
    prepared_shards = [prepare_shard(documents, inventory) for documents in document_shards]
    texts = [batch.text for batch, _ in prepared_shards]
    words, importance, forms = vocabulary.select_vocabulary(texts, inventory)
    trainer = Trainer(TRAINING_CONFIGS["neural"], inventory)
    # These come from the base model, so they are computed before the checkpoint is loaded.
    isolated_vectors = load_or_compute(
        MLP_CHECKPOINT_DIRECTORY / "words.npy", lambda: trainer.encode_sentences(vocabulary.list_strings(words))
    )
    trainer.load_checkpoint()
    teacher = Teacher(trainer, SENSE_DIMENSIONS)
    views = {
        "isolated": isolated_vectors,
        "glosses": vocabulary.sum_gloss_vectors(words, trainer.load_gloss_vectors(), inventory),
        "senses": vocabulary.sum_sense_vectors(words, teacher.synset_vectors, inventory),
    }
    shards = [teacher.label_shard(index, *prepared) for index, prepared in enumerate(prepared_shards)]
    word_vectors = vocabulary.build_word_vectors(words, importance, views, texts)
    return DistillationData(shards, word_vectors, forms, normalize_rows(teacher.synset_vectors @ teacher.projection))


def main() -> None:
    parser = make_argument_parser(__doc__)
    parser.add_argument("corpora", type=Path, help="NLTK's corpora directory, with masc_tagged, state_union, gutenberg")
    parser.add_argument("packages", type=Path, help="the Translation-en file of Debian 12's main archive")
    options, inventory = parser.parse_args(), load_inventory()
    torch.manual_seed(SEED)
    document_shards = read_document_shards(options.data, options.corpora, options.packages, inventory)
    data = build_distillation_data(document_shards, inventory)

    synsets, synset_rows = find_ambiguous_synsets(inventory), np.full(len(inventory), -1)
    synset_rows[synsets] = np.arange(len(synsets))
    sense_rows = synset_rows[inventory.sense_synset]
    student = Student(data.words.vectors, len(data.forms), data.synset_vectors[synsets], sense_rows)
    validation_sets = {}
    corpora = {"held out": split_semcor(options.data)[1], "semeval2007": read_semeval2007(options.data)}
    for name, documents in corpora.items():
        batch, is_correct = make_labeled_batch(documents, inventory)
        validation_sets[name] = ValidationSet(
            batch, is_correct, extract_context_features(batch, data.words, data.forms)
        )
    train_student(student, data, validation_sets)
    write_student(student, data.words, data.forms, synsets)


if __name__ == "__main__":
    main()
