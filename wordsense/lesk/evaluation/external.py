"""Another system's answers, from a file."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from typing import Any

from wordsense.arrays.interning import InternedText
from wordsense.errors import InputError
from wordsense.inputs.sources import Source
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.corpora.keys import read_keys
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.evaluation.evaluator import Answers
from wordsense.lesk.evaluation.gold import split_keys
from wordsense.lesk.pipeline import PreparedBatch


class AnswerFile:
    """A target's keys are its answers, best first. As in Scorer.java, its lines add up and a bare id is no answer."""

    def __init__(
        self, source: Source, documents: Sequence[LabeledDocument], omitted_ids: Set[str], inventory: Inventory, k: int
    ) -> None:
        """`omitted_ids` has the ids of targets that the corpus marks but that are not scored."""
        self.inventory, self.k = inventory, k
        ids = Counter(target.id for document, _ in documents for target in document.targets)
        given: dict[str, list[str]] = defaultdict(list)
        for line in read_keys(source, {*ids, *omitted_ids}):
            if line.id not in ids:
                continue
            if ids[line.id] > 1:
                cause = f"{line.id} is the id of {ids[line.id]} targets in the data; score one of its files at a time"
                raise InputError(source.name, line.number, cause)
            given[line.id] += split_keys(line.keys, inventory)
        self.keys = {target_id: list(dict.fromkeys(keys)) for target_id, keys in given.items() if keys}
        if not self.keys:
            raise InputError(source.name, None, "has no answers")
        scored = [key for keys in self.keys.values() for key in keys[:k]]
        unanswered, unknown = ids.total() - len(self.keys), int((inventory.find_keys(scored) < 0).sum())
        if unknown == len(scored):
            raise InputError(source.name, None, f"has no key, such as {scored[0]}, of WordNet {inventory.version}")
        self._settings = {
            "method": "predictions",
            "predictions": source.name,
            "unanswered": unanswered,
            "unknown_predicted_keys": unknown,
        }
        summary = f"leaves {unanswered:,} targets unanswered and has {unknown:,} keys that WordNet lacks; they score 0."
        self.notes = [f"{source.name} {summary}"] if unanswered or unknown else []

    def get_settings(self) -> dict[str, Any]:
        return self._settings

    def get_answers(self, prepared: PreparedBatch) -> Answers:
        keys = [self.keys.get(target.id, []) for document in prepared.documents for target in document.targets]
        best = InternedText.from_sentences([each[: self.k] for each in keys])
        senses = self.inventory.find_keys(best.words)[best.sentences.values]
        return Answers(best.sentences.with_values(senses), keys=keys)
