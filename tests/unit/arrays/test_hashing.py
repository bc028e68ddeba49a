"""Feature hashing. The shipped weights depend on these values."""

import numpy as np

from wordsense.arrays.hashing import FeatureHasher, hash_word

ATTRIBUTES = np.array([[0, 1], [1, 0]], np.uint32)


def test_word_hash_is_crc32():
    assert hash_word("123456789") == 0xCBF43926  # the standard check value
    assert hash_word("\ud800") == hash_word("?")


def test_feature_is_top_bits_of_32_bit_hash():
    """With the seed 0, the attribute 0 hashes to 0, and 1 to 0x85EBCA6B * 0x9E3779B1 modulo 2**32."""
    expected = (0x85EBCA6B * 0x9E3779B1 % 2**32) >> 16
    assert FeatureHasher([(0, [(0, 0)])], 16).hash_features(ATTRIBUTES, [0, 1]).tolist() == [[0, expected]]


def test_template_chains_its_seed_and_attributes():
    """The seed 1 starts from 7919, and each attribute of 0 only multiplies the hash."""
    hasher = FeatureHasher([(1, []), (1, [(0, 0)]), (1, [(0, 0), (1, 1)])], 32)
    expected = [[7919 * 0x9E3779B1**length % 2**32] for length in range(3)]
    assert hasher.hash_features(ATTRIBUTES, [0]).tolist() == expected


def test_templates_share_weights_only_if_they_share_a_seed():
    hasher = FeatureHasher([(5, [(0, 0)]), (5, [(1, -1)]), (6, [(0, 0)])], 20)
    [own_row], [previous_row], [other_seed] = hasher.hash_features(ATTRIBUTES, [1]).tolist()
    assert own_row == previous_row != other_seed
