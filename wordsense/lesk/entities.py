"""Split a noun's probability between its common senses and its capitalized ones.

A name has a sense only if the inventory has that entity: `London`, but not `Sue`, nor `Apple` the company.
"""

from functools import lru_cache
from math import exp
from typing import NamedTuple

import cython

from wordsense.inventory.categories import CATEGORIES
from wordsense.inventory.inventory import Inventory
from wordsense.text.language import Language
from wordsense.text.tokens import Token

_PERSON = CATEGORIES.index("noun.person")
_LOCATIONS = (CATEGORIES.index("noun.location"), CATEGORIES.index("noun.object"))
_ORGANISMS = (CATEGORIES.index("noun.animal"), CATEGORIES.index("noun.plant"))  # a genus, such as Vanessa
_MIN_RELATIVES_OF_KNOWN_LOCATION = 4  # a country has its towns; a small town has only its state
_MAX_CACHE_SIZE = 100_000
_EPSILON = 1e-30

# Hand-set log-odds that a name refers to the inventory's entity, by kind of entity and then by evidence.
_INDIVIDUAL, _LOCATION, _GENUS, _OTHER_KIND = -2.5, -0.5, -2.0, 0.7
_WELL_KNOWN, _UNAMBIGUOUS, _AFTER_LOCATIVE, _PART_OF_NAME = 2.0, 1.2, 2.5, -4.0
_CLASS_NOT_IN_TITLE_CASE = 2.5  # a kind of thing, such as `URL`, where the token is not written as a name


class _Entity(NamedTuple):
    """What is known of a capitalized sense out of context."""

    log_odds: float
    is_location: bool
    is_instance: bool


class _NounSenses(NamedTuple):
    entities: list[_Entity | None]  # for each sense; None for a common one
    capitalized_rate: float  # how often a common noun has a capitalized sense all the same, as `TV` does


class EntityModel:
    def __init__(self, language: Language, inventory: Inventory) -> None:
        self._language, self._inventory = language, inventory
        self._get_noun_senses = lru_cache(_MAX_CACHE_SIZE)(self._describe_senses)

    def reweight(
        self,
        senses: tuple[int, ...],
        probabilities: list[float],
        name_probability: float,
        tokens: list[Token],
        index: int,
    ) -> list[float]:
        """Return the `probabilities` of a noun's `senses`, given the probability that `tokens[index]` is a name.

        The result sums to less than 1 by the probability that the token names something that the inventory lacks.
        """
        entities, capitalized_rate = self._get_noun_senses(senses)
        if not any(entities):
            return [probability * (1 - name_probability) for probability in probabilities]
        capitalized_share: cython.double = name_probability + (1 - name_probability) * capitalized_rate
        pairs = list(zip(entities, probabilities, strict=True))
        common_total = sum([probability for entity, probability in pairs if not entity]) + _EPSILON
        capitalized_total = sum([probability for entity, probability in pairs if entity]) + _EPSILON
        return [
            probability / capitalized_total * capitalized_share * self._score_entity_match(entity, tokens, index)
            if entity
            else probability / common_total * (1 - capitalized_share)
            for entity, probability in pairs
        ]

    def _score_entity_match(self, entity: _Entity, tokens: list[Token], index: int) -> float:
        """Return the probability that `tokens[index]`, if it is a name, refers to `entity`."""
        cues, log_odds = self._language.get_name_cues(tokens, index), entity.log_odds
        if entity.is_location and cues.follows_locative:
            log_odds += _AFTER_LOCATIVE
        if cues.is_part_of_name:
            log_odds += _PART_OF_NAME
        if not entity.is_instance and not tokens[index].lexeme.is_title:
            log_odds += _CLASS_NOT_IN_TITLE_CASE
        return 1 / (1 + exp(-log_odds))

    def _describe_senses(self, senses: tuple[int, ...]) -> _NounSenses:
        inventory = self._inventory
        entities = [
            self._describe_entity(sense, len(senses) == 1) if inventory.sense_capital.item(sense) else None
            for sense in senses
        ]
        if all(entities) or not any(entities):
            return _NounSenses(entities, 1.0 if all(entities) else 0.0)
        total = capitalized = 0
        for sense, entity in zip(senses, entities, strict=True):
            if not inventory.is_instance(inventory.sense_synset.item(sense)):
                total += inventory.sense_count.item(sense)
                capitalized += inventory.sense_count.item(sense) if entity else 0
        return _NounSenses(entities, capitalized / (total + 1))

    def _describe_entity(self, sense: int, is_only_sense: bool) -> _Entity:
        inventory = self._inventory
        synset = inventory.sense_synset.item(sense)
        category, is_instance = inventory.synset_category.item(synset), inventory.is_instance(synset)
        is_location = category in _LOCATIONS
        if category == _PERSON and is_instance:
            log_odds = _INDIVIDUAL
        else:
            log_odds = _LOCATION if is_location else _GENUS if category in _ORGANISMS else _OTHER_KIND
        is_connected = is_location and len(inventory.relatives[synset]) >= _MIN_RELATIVES_OF_KNOWN_LOCATION
        if is_connected or inventory.sense_count.item(sense):
            log_odds += _WELL_KNOWN + (_UNAMBIGUOUS if is_only_sense else 0)
        return _Entity(log_odds, is_location, is_instance)
