"""Import and export of word2vec and GloVe files."""

import gzip
import io

import numpy as np
import pytest
from helpers import FIXTURES, run_cli

from wordsense import InputError, WordsenseError, synonym

CORPUS = FIXTURES / "corpus.txt"
METHODS = ["counts", "ppmi", "svd"]


def serialize_npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_export_round_trips_through_gensim(gensim, tmp_path, method, binary):
    model = synonym.build(CORPUS, method=method, min_count=1)
    synonym.export(model, tmp_path / "ours", binary)
    words, similarity = gensim(f"""
vectors = gensim.models.KeyedVectors.load_word2vec_format("ours", binary={binary})
vectors.save_word2vec_format("theirs", binary={binary})
print(json.dumps([vectors.index_to_key, float(vectors.similarity("café", "dog"))]))""")
    expected = pytest.approx(model.similarity("café", "dog"), abs=1e-5)
    assert words == model.words
    assert similarity == expected
    assert [synonym.load(tmp_path / name).similarity("café", "dog") for name in ("ours", "theirs")] == [expected] * 2


def test_export_rejects_wide_sparse_model(write, tmp_path):
    model = synonym.build(write(". ".join(f"a w{i}" for i in range(10_001))))
    with pytest.raises(WordsenseError, match="--method svd"):
        synonym.export(model, tmp_path / "out")


def test_glove_file_loads_plain_compressed_and_with_header(write):
    content = (FIXTURES / "glove.txt").read_bytes() + b". . . 1 2 3\n"
    for saved in (content, gzip.compress(content), b"\xef\xbb\xbf5 3\r\n" + content.replace(b"\n", b" \r\n")):
        model = synonym.load(write(saved))
        assert model.words == ["cat", "kitten", "Paris", "café", ". . ."]
        assert model.similarity("CAT", "paris", "euclidean") == pytest.approx(-np.sqrt(4 + 0.0625 + 0.25))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 1\n", ":2: expected a word and 2"),
        ("a 1 2\nb 1 2 3\n", "expected 2 numbers"),
        ("a 1 2\nb 0.5 2 3\nc 1 2\n", ":2: expected"),
        ("café 1 2\nthé 2 1\n".encode("latin-1"), "--encoding"),
        ("a 1 2\n".encode("utf-16"), "pass its --encoding"),
        ((793712314).to_bytes(4, "little") + bytes(99), "is a fastText model"),
        (b"\x80\x04\x8c\x1agensim.models.keyedvectors\x8c\x0cKeyedVectors\x93.", "save_word2vec_format"),
        (serialize_npy(np.eye(2)), "is a NumPy array"),
        ("a 1 2\nb 1 nan\n", ":2: expected"),
        ("3 2\na 1 2\n", "declares 3"),
        (b"2 2\na \0\0\0\0\0\0\0\0b \0", "cut short"),
        ("Call me Ishmael.", "is it a model"),
    ],
)
def test_malformed_vector_file_is_rejected(write, content, message):
    with pytest.raises(InputError, match=message):
        synonym.load(write(content))


@pytest.mark.parametrize("header", [b"3 2\n", b""])
@pytest.mark.parametrize("word", [b" ", b"", "\xa0".encode(), b"apollo 13"])
def test_whitespace_and_numeric_words_load(write, header, word):
    model = synonym.load(write(header + b"oak 1 0\n" + word + b" 0.1 0.9\nelm 0.8 0.1\n"))
    assert (len(model.words), model.neighbors("oak", 1)[0][0]) == (3, "elm")


def encode_vectors(words, binary):
    vector = np.array([1, 0], "<f4").tobytes() if binary else b"1 0"
    return b"%d 2\n" % len(words) + b"".join(word + b" " + vector + b"\n" for word in words)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("word", ["café", "naïve", "é" + "e" * 60])
def test_undecodable_word_is_rejected_with_line_and_loads_with_encoding(write, binary, word):
    path = write(encode_vectors([b"oak", word.encode("latin-1")], binary))
    with pytest.raises(InputError, match=r"file.txt:3: the word .*\\xe.* is not utf-8 text; .*--encoding"):
        synonym.load(path)
    assert synonym.load(path, "latin-1").words == ["oak", word]


@pytest.mark.parametrize("binary", [False, True])
def test_word_truncated_by_word2vec_keeps_its_bytes_and_warns(write, tmp_path, binary):
    prefix = "ж" * 48
    path = write(encode_vectors([b"oak", *((prefix + last).encode()[:-1] for last in "жя")], binary))
    assert synonym.load(path).words == ["oak", prefix + "\\xd0", prefix + "\\xd1"]
    warnings = run_cli("synonym", "export", "--model", path, "-o", tmp_path / "output").stderr
    assert "file.txt:3: a long word is truncated inside a character" in warnings


def test_case_sensitive_lookup_is_consistent_across_calls(write):
    model = synonym.load(write("China 1 0\nchina 0 1\nJapan 9 1\nplates 1 9\nNew_York 1 1\nnew_york 1 -1", "v.txt"))
    assert [model.ask(word, ["plates", "Japan"]) for word in ("China", "china", "CHINA")] == [
        "Japan",
        "plates",
        "plates",
    ]
    assert [model.find_word_ids(term) for term in ("China.", "japan", "New York", "new york")] == [
        (0,),
        (2,),
        (4,),
        (5,),
    ]
    questions = write("China japan plates Japan\nchina plates Japan plates")
    assert synonym.test(questions, model=model).results[0]["accuracy"] == 100
    ratings = write("China Japan 9\nchina Japan 1")
    assert synonym.pairs(ratings, model=model).results[0]["spearman"] == pytest.approx(1)
