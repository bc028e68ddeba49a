"""Fine-tune an encoder and its sense vectors. An interrupted run resumes from its last checkpoint."""

import time
from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoTokenizer

from training.checkpoints import load_or_compute
from training.corpus import compute_accuracy, make_argument_parser, make_labeled_batch, read_semeval2007
from training.encoder.config import TRAINING_CONFIGS, TrainingConfig
from training.encoder.context import ContextEncoder
from training.encoder.device import DEVICE, to_device, use_mixed_precision
from training.encoder.examples import TrainingCorpus, TrainingExamples
from training.encoder.packing import PackedBatch, Rows, make_packed_batch, pack_windows
from training.encoder.senses import SENSE_DIMENSIONS, SenseEncoder
from training.spans import UNLABELED
from wordsense.arrays.ragged import Ragged, concatenate_ranges
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory, load_language
from wordsense.lesk.batch import Batch
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.features.encoder.spec import TOKENIZER
from wordsense.lesk.features.encoder.windows import MAX_WINDOW_LENGTH, Windows, WordPieceTokenizer, make_windows
from wordsense.text.document import Sentence
from wordsense.text.pos import TAG_COUNT, UNKNOWN_TAG

SEED = 0
CHECKPOINT_INTERVAL_SECONDS = 300
LOGIT_SCALE = 16  # multiplies a cosine
HEAD_LEARNING_RATE, EMBEDDING_LEARNING_RATE = 3e-4, 1.5e-3
WARMUP_PROPORTION = 0.03  # of all steps
SYNSET_BLOCK_SIZE = 4096
MASK_PROBABILITY = 0.04  # that a piece is replaced by the mask token
LOSS_DIVISOR, MAX_GRADIENT_NORM = 100, 2.0  # a step's loss is a sum over its targets
# Relative to the cross-entropy over a target's own candidates.
IN_BATCH_LOSS_WEIGHT, TAG_LOSS_WEIGHT, PHRASE_LOSS_WEIGHT = 0.2, 0.3, 0.5


def compute_learning_rate_scale(progress: float) -> float:
    """Return the factor of a linear warmup and linear decay, for `progress` from 0 to 1."""
    return min(progress / WARMUP_PROPORTION, (1 - progress) / (1 - WARMUP_PROPORTION))


def _reduce_dimensions(gloss_vectors: np.ndarray) -> tuple[np.ndarray, nn.Module]:
    """Return the vectors' first SENSE_DIMENSIONS principal components, and a layer with the same projection."""
    if gloss_vectors.shape[1] == SENSE_DIMENSIONS:
        return gloss_vectors, nn.Identity()
    components = np.linalg.eigh(np.cov(gloss_vectors, rowvar=False))[1][:, -SENSE_DIMENSIONS:].astype(np.float32)
    projection = nn.Linear(gloss_vectors.shape[1], SENSE_DIMENSIONS, bias=False)
    projection.weight.data = torch.from_numpy(components.T.copy())
    return gloss_vectors @ components, projection


class Trainer:
    def __init__(self, config: TrainingConfig, inventory: Inventory) -> None:
        torch.set_flush_denormal(True)
        self.config, self.inventory, spec = config, inventory, config.spec
        self._tokenizer = WordPieceTokenizer(spec.fetch_base_file(TOKENIZER).read_text("utf-8"))
        base_tokenizer = AutoTokenizer.from_pretrained(spec.repository, revision=spec.revision)
        assert base_tokenizer is not None
        self._mask_id = base_tokenizer.mask_token_id
        self.encoder = ContextEncoder(config).to(DEVICE).eval()
        gloss_vectors, projection = _reduce_dimensions(self.load_gloss_vectors())
        self.sense_encoder = SenseEncoder(gloss_vectors, inventory).to(DEVICE).eval()
        self.projection = projection.to(DEVICE)
        self.span_head = nn.Linear(self.encoder.width, TAG_COUNT + 1).to(
            DEVICE
        )  # a logit per tag, and one for a phrase
        embeddings = self.sense_encoder.synset_embeddings.weight
        head_parameters = [parameter for parameter in self.sense_encoder.parameters() if parameter is not embeddings]
        head_parameters += [*self.span_head.parameters(), *self.projection.parameters()]
        groups = [{"params": list(self.encoder.get_trainable_parameters().values())}, {"params": head_parameters}]
        self._optimizers = [
            torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True),
            torch.optim.SparseAdam([embeddings], eps=1e-5),
        ]
        self._checkpoint_path = config.checkpoint_directory / "state.pt"

    def make_windows(self, batch: Batch) -> Windows:
        return make_windows(batch, self._tokenizer.encode(batch.text))

    def load_gloss_vectors(self) -> np.ndarray:
        """Return the base model's sentence vector of each synset's words and definition."""

        def encode_glosses() -> np.ndarray:
            return self.encode_sentences(
                f"{', '.join(each.words[:4]).replace('_', ' ')}: {each.definition}"
                for each in self.inventory.list_descriptions()
            )

        return load_or_compute(self.config.checkpoint_directory / "glosses.npy", encode_glosses)

    @torch.no_grad()
    def encode_sentences(self, lines: Iterable[str]) -> np.ndarray:
        """Return the normalized mean state of each line's first pieces, under the encoder's current weights."""
        language = load_language(self.inventory)
        text = language.analyze([Sentence(language.split_words(line)) for line in lines])
        pieces = self._tokenizer.encode(text)
        offsets = pieces.offsets[text.sentence_offsets]
        prefixes = pieces.take_ranges(offsets[:-1], np.minimum(offsets[1:], offsets[:-1] + MAX_WINDOW_LENGTH // 3))
        vectors = torch.zeros(len(prefixes) + 1, self.encoder.width, device=DEVICE)  # row 0 collects the padding
        for rows in pack_windows(prefixes, np.random.default_rng(0)):
            packed = make_packed_batch(prefixes, rows, self._tokenizer.boundary_ids)
            vectors.index_add_(0, packed.windows.flatten() + 1, self._encode_pieces(packed))
        return functional.normalize(vectors[1:], dim=1).numpy(force=True)

    @torch.no_grad()
    def encode_synsets(self, synsets: np.ndarray) -> np.ndarray:
        blocks = np.array_split(synsets, len(synsets) // SYNSET_BLOCK_SIZE + 1)
        return torch.cat([self.sense_encoder(block) for block in blocks]).numpy(force=True)

    def encode_targets(self, windows: Windows, rows: Rows, mask_pieces: bool = False) -> tuple[np.ndarray, Tensor]:
        """Return the targets whose windows are in `rows`, and a unit vector for each."""
        packed = make_packed_batch(windows.pieces, rows, self._tokenizer.boundary_ids)
        if mask_pieces:
            is_boundary = torch.isin(packed.pieces, torch.tensor(self._tokenizer.boundary_ids, device=DEVICE))
            is_sampled = torch.rand(packed.pieces.shape, device=DEVICE) < MASK_PROBABILITY
            is_masked = is_sampled & (packed.windows >= 0) & ~is_boundary
            packed = packed._replace(pieces=packed.pieces.masked_fill(is_masked, self._mask_id))
        window_offsets = np.full(len(windows.pieces), -1)
        window_offsets[packed.window_ids] = packed.window_offsets
        targets = np.flatnonzero(window_offsets[windows.window] >= 0)
        lengths = (windows.stop - windows.start)[targets]
        piece_indices = concatenate_ranges((window_offsets[windows.window] + windows.start)[targets], lengths)
        bag_offsets = to_device(np.cumsum(lengths) - lengths)
        means = functional.embedding_bag(
            to_device(piece_indices), self._encode_pieces(packed), bag_offsets, mode="mean"
        )
        return targets, functional.normalize(means, dim=1)

    def project_to_sense_space(self, vectors: Tensor) -> Tensor:
        return functional.normalize(self.projection(vectors), dim=1)

    def run_step(self, examples: TrainingExamples, windows: Windows, rows: Rows, learning_rate_scale: float) -> None:
        targets, vectors = self.encode_targets(windows, rows, mask_pieces=True)
        loss = self._compute_sense_loss(examples, targets, vectors) + self._compute_span_loss(
            examples, targets, vectors
        )
        (loss / LOSS_DIVISOR).backward()
        nn.utils.clip_grad_norm_(self.encoder.parameters(), MAX_GRADIENT_NORM)
        groups = [group for optimizer in self._optimizers for group in optimizer.param_groups]
        peak_rates = self.config.learning_rate, HEAD_LEARNING_RATE, EMBEDDING_LEARNING_RATE
        for group, peak_rate in zip(groups, peak_rates, strict=True):
            group["lr"] = learning_rate_scale * peak_rate
        for optimizer in self._optimizers:
            optimizer.step()
            optimizer.zero_grad()

    @torch.no_grad()
    def measure_accuracy(self, documents: list[LabeledDocument]) -> float:
        batch, is_correct = make_labeled_batch(documents, self.inventory)
        windows, scores = self.make_windows(batch), np.zeros(len(is_correct))
        for rows in pack_windows(windows.pieces, np.random.default_rng(0)):
            cosines, _, candidates, columns = self._compute_cosines(batch, *self.encode_targets(windows, rows))
            scores[candidates.values] = cosines.numpy(force=True)[candidates.row_indices, columns]
        return compute_accuracy(batch, scores, is_correct)

    def set_training_mode(self, is_training: bool) -> None:
        self.encoder.train(is_training)
        self.sense_encoder.train(is_training)

    def save_checkpoint(self, epoch: int, step: int) -> None:
        states = [component.state_dict() for component in self._list_components()]
        partial_path = self._checkpoint_path.with_name("partial.pt")
        torch.save({"position": (epoch, step), "rng_state": torch.get_rng_state(), "states": states}, partial_path)
        partial_path.replace(self._checkpoint_path)

    def load_checkpoint(self) -> tuple[int, int]:
        """Restore the last checkpoint, if there is one. Return the epoch and the step to resume from."""
        if not self._checkpoint_path.exists():
            return 0, 0
        checkpoint = torch.load(self._checkpoint_path, map_location="cpu")
        for component, state in zip(self._list_components(), checkpoint["states"], strict=True):
            component.load_state_dict(state)
        torch.set_rng_state(checkpoint["rng_state"])
        return checkpoint["position"]

    def _list_components(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.encoder, self.sense_encoder, self.span_head, self.projection, *self._optimizers]

    def _encode_pieces(self, packed: PackedBatch) -> Tensor:
        with use_mixed_precision():
            return self.encoder(packed.pieces, packed.positions, packed.windows).flatten(0, 1).float()

    def _compute_cosines(
        self, batch: Batch, targets: np.ndarray, vectors: Tensor
    ) -> tuple[Tensor, np.ndarray, Ragged, np.ndarray]:
        """Compare those `targets` that have candidates with every synset that is a candidate of any of them.

        Return the [target, synset] cosines, those targets, their candidates, and each candidate's column.
        """
        has_senses = batch.senses.lengths[targets] > 0
        candidates = batch.senses.get_positions(targets[has_senses])
        candidate_synsets = self.inventory.sense_synset[batch.senses.values[candidates.values]]
        synsets, columns = np.unique(candidate_synsets, return_inverse=True)
        with use_mixed_precision():
            synset_vectors = self.sense_encoder(synsets)
        target_vectors = self.project_to_sense_space(vectors[to_device(np.flatnonzero(has_senses))])
        return target_vectors @ synset_vectors.T, targets[has_senses], candidates, columns

    def _compute_sense_loss(self, examples: TrainingExamples, targets: np.ndarray, vectors: Tensor) -> Tensor:
        cosines, targets, candidates, columns = self._compute_cosines(examples.batch, targets, vectors)
        is_candidate, is_correct = torch.zeros((2, *cosines.shape), dtype=torch.bool, device=DEVICE)
        cells = to_device(candidates.row_indices), to_device(columns)
        is_candidate[cells], is_correct[cells] = True, to_device(examples.is_correct[candidates.values])
        logits = LOGIT_SCALE * cosines
        log_correct, log_candidates = (
            logits.masked_fill(~mask, -60).logsumexp(1) for mask in (is_correct, is_candidate)
        )
        losses = (log_candidates - log_correct) + IN_BATCH_LOSS_WEIGHT * (logits.logsumexp(1) - log_correct)
        return (losses * to_device(examples.loss_weights[targets])).sum()

    def _compute_span_loss(self, examples: TrainingExamples, targets: np.ndarray, vectors: Tensor) -> Tensor:
        logits = self.span_head(LOGIT_SCALE * vectors)
        tags, phrase_labels = to_device(examples.tags[targets]), to_device(examples.phrase_labels[targets])
        is_labeled = phrase_labels != UNLABELED
        tag_loss = functional.cross_entropy(logits[:, :-1], tags, ignore_index=UNKNOWN_TAG, reduction="sum")
        phrase_loss = functional.binary_cross_entropy_with_logits(
            logits[is_labeled, -1], phrase_labels[is_labeled].float(), reduction="sum"
        )
        return TAG_LOSS_WEIGHT * tag_loss + PHRASE_LOSS_WEIGHT * phrase_loss


def run_epochs(trainer: Trainer, corpus: TrainingCorpus) -> Iterator[int]:
    """Train from the last checkpoint, and yield each epoch's index when it ends."""
    epoch_count, (first_epoch, first_step) = trainer.config.epochs, trainer.load_checkpoint()
    last_save_time = time.monotonic()
    for epoch in range(first_epoch, epoch_count):
        rng = np.random.default_rng([SEED, epoch])
        examples = corpus.sample_epoch(epoch, rng)
        windows = trainer.make_windows(examples.batch)
        steps = pack_windows(windows.pieces, rng)
        trainer.set_training_mode(True)
        for step in tqdm(range(first_step, len(steps)), f"Epoch {epoch}", disable=None):
            progress = (epoch + (step + 1) / len(steps)) / epoch_count
            trainer.run_step(examples, windows, steps[step], compute_learning_rate_scale(progress))
            if time.monotonic() - last_save_time > CHECKPOINT_INTERVAL_SECONDS:
                trainer.save_checkpoint(epoch, step + 1)
                last_save_time = time.monotonic()
        first_step = 0
        trainer.set_training_mode(False)
        yield epoch
    trainer.save_checkpoint(epoch_count, 0)


def main() -> None:
    parser = make_argument_parser(__doc__)
    parser.add_argument("encoder", choices=TRAINING_CONFIGS)
    options, inventory = parser.parse_args(), load_inventory()
    torch.manual_seed(SEED)
    trainer, corpus = Trainer(TRAINING_CONFIGS[options.encoder], inventory), TrainingCorpus(options.data, inventory)
    for epoch in run_epochs(trainer, corpus):
        held_out, semeval = map(trainer.measure_accuracy, (corpus.held_out, read_semeval2007(options.data)))
        print(f"after epoch {epoch}: held out {held_out:.1f}, semeval2007 {semeval:.1f}", flush=True)


if __name__ == "__main__":
    main()
