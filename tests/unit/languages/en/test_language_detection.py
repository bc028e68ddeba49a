"""Foreign sentences are detected, and English with unusual words is not."""

import subprocess
import sys
import unicodedata

import pytest

from benchmarks import language_detection as benchmark
from wordsense.languages.en.language_detection import detect_foreign_language
from wordsense.languages.en.tokenizer import split_words
from wordsense.languages.en.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def is_known(wordnet):
    return Vocabulary(wordnet.headwords, wordnet.headwords).is_known


@pytest.mark.parametrize("tokenize", [split_words, str.split])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Le colis est arrivé en retard.", "fr"),
        ("LE COLIS EST ARRIVÉ EN RETARD.", "fr"),
        (unicodedata.normalize("NFD", "Le colis est arrivé en retard."), "fr"),
        ("« Je n’ai pas reçu l’argent ! »", "fr"),
        ("Son las once y no hay servicio", "es"),
        ("¿Dónde está mi tarjeta?", "es"),
        ("@support no puedo entrar https://example.com/account/settings #fail", "es"),
        ("Wo bleibt die Rechnung für den Kauf?", "de"),
        ("Il pacco è arrivato tardi.", "it"),
        ("O pacote não chegou.", "pt"),
        ("Het pakket kwam te laat.", "nl"),
        ("Nie mogę się zalogować.", "pl"),
        ("Kargo çok geç geldi.", "tr"),
        ("Tôi không thể đăng nhập.", "vi"),
        ("Посылка пришла поздно.", "ru"),
        ("Мой iPhone больше не включается.", "ru"),
        ("荷物が遅れて届きました。", "ja"),
        ("我的iPhone坏了，请帮我退款。", "zh"),
        ("카드가 없어요", "ko"),
        ("मेरा कार्ड कहाँ है?", "hi"),
    ],
)
def test_foreign_sentence_returns_language_code(text, expected, tokenize, is_known):
    assert detect_foreign_language(tokenize(text), is_known) == expected


@pytest.mark.parametrize("tokenize", [split_words, str.split])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "... 12,50 !!! 🙂🙂",
        "Le Mans",
        "Order pollo con mole y arroz de la casa, arrived cold, refund requested today",
        "ngl fr fr no cap dat fit bussin bruh lowkey finna cop dem joints rn",
        "kubelet oomkilled etcd quorum lost kubectl drain node cordon pod evicted ls -la du -sh",
        "pt c/o SOB x3d, hx CHF COPD, s/p CABG, et al, per os q6h prn en route",
        "Los Angeles, Las Vegas, El Paso, Des Moines, La Jolla, Del Mar, Fond du Lac",
        "Ludwig van Beethoven",
        "sauté jalapeño, purée, crème brûlée, flambé, soufflé, canapé, entrée, consommé",
        "She said that the plat du jour was a coq au vin de la maison.",
        "cant recieve verfication emial",
        "ACH XFER DECLINED NSF",
        "α β γ δ decay rates μ σ λ θ fitted per channel ¯\\_(ツ)_/¯",
        "What does спасибо mean?",
        "Translate 你好 please",
        "broken \ud800 surrogatte",
    ],
)
def test_english_with_unusual_words_returns_none(text, tokenize, is_known):
    assert detect_foreign_language(tokenize(text), is_known) is None


def test_empty_and_whitespace_tokens_are_ignored(is_known):
    assert detect_foreign_language(["", "\n\n", "Het", "pakket", " ", "kwam", "te", "laat"], is_known) == "nl"


def test_glossary_words_count_as_english(is_known):
    words, glossary = ["pollo", "con", "arroz", "y", "frijoles"], {"pollo", "arroz", "frijoles"}
    assert detect_foreign_language(words, is_known) == "es"
    assert detect_foreign_language(words, lambda token: token in glossary or is_known(token)) is None


def test_long_sentence_needs_bounded_number_of_lookups(is_known):
    lookups = []
    words = "no puedo entrar en mi cuenta hoy".split() * 100_000
    assert detect_foreign_language(words, lambda token: lookups.append(token) or is_known(token)) == "es"
    assert len(lookups) <= 128


def test_long_english_sentence_with_foreign_beginning_returns_none(is_known):
    words = "no puedo entrar en mi cuenta hoy".split() * 10 + "the customer cannot open his account".split() * 200
    assert detect_foreign_language(words, is_known) is None


def test_known_words_do_not_import_py3langid():
    program = """
import sys
from wordsense.languages.en.language_detection import detect_foreign_language
detect_foreign_language("Ask Giovanni, it's 12:30!".split(), lambda token: token.lower() in ("ask", "it", "s"))
print("py3langid" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "expected_percent"),
    [("es", 94.1), ("fr", 93.0), ("de", 94.5), ("it", 94.8), ("pt", 97.1), ("nl", 93.3)],
)
def test_recall_on_held_out_short_sentences(language, expected_percent, data, is_known):
    sentences = benchmark.tokenize_texts(benchmark.read_short_sentences(data, language))
    recall = len(benchmark.detect_languages(sentences, is_known)) / len(sentences)
    assert 100 * recall == pytest.approx(expected_percent, abs=0.5)


def test_no_ticket_or_tweet_is_flagged(data, is_known):
    tickets = benchmark.tokenize_texts(benchmark.read_tickets(data))
    tweets = benchmark.read_dimsum(data, "ritter", "lowlands")
    assert len(tickets) > 10_000 and len(tweets) > 300
    assert [words for words in tickets + tweets if detect_foreign_language(words, is_known)] == []
