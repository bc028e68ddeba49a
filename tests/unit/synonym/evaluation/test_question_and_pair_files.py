"""Questions and ratings pairs, as people type and save them."""

import pytest
from helpers import FIXTURES

from wordsense import InputError, synonym
from wordsense.inputs.sources import Source
from wordsense.synonym import Question
from wordsense.synonym.evaluation.questions import read_questions
from wordsense.synonym.evaluation.ratings import read_pairs

CORPUS = FIXTURES / "corpus.txt"


def parse_questions(content, answer_first=False):
    return [question.normalize() for question in read_questions(Source.from_text(content), answer_first)]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff# a title\r\n\r\nCAT\tKitten\tdog\tKITTEN  # why\r\n",
        "word,answer,choice 1,choice 2\ncat,kitten,dog,kitten,,\n,,,\n",
        'cat; kitten; "dog"; kitten;',
        "cat\xa0kitten  dog kitten.",
        "cat | kitten | dog | kitten",
        "| Word | Answer | A | B |\n|---|---|---|---|\n| cat | kitten | dog | kitten |",
        "word answer choices\ncat kitten dog kitten",
        "Word Correct answer Choice 1 Choice 2\ncat kitten dog kitten",
        "vocab,answer,first,second\ncat,kitten,dog,kitten",
        "Monday's quiz,,,\n\nid,word,c1,c2,c3,answer,note\n7,cat,dog,kitten,,kitten,purrs",
        "\tword\tanswer\tc1\tc2\n0\tcat\tkitten\tdog\tkitten",
        'word,answer,a,b,note\ncat,kitten,dog,kitten,"two\nlines"',
        "question,A,B,key\ncat,dog,kitten,B",
        "word,answer,distractor 1\ncat,kitten,dog",
    ],
)
def test_question_file_layouts_parse_identically(content):
    assert parse_questions(content) == [Question("cat", "kitten", ("dog", "kitten"))]


def test_question_containing_word_answer_is_not_header():
    assert (
        parse_questions("reply answer road answer")[0].word
        == parse_questions("reply answer road", True)[0].word
        == "reply"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a b b c\n\na b c d", "text:3: the answer 'b' is not among the choices$"),
        ("My quiz for Monday\na b b c", "text:1: .*start a title or comment with #"),
        ("oak elm sun car", "text:1: .*--answer-first"),
        ("a b b", "text:1: expected"),
        ("word,c1,c2,answer\ncat,dog,kitten,kitten,road", "text:2: has 5 fields and the header has 4"),
        ('a,b,b,"c\nd,e,e,f', "text:1: .*never closed"),
        ("#", "no questions"),
    ],
)
def test_malformed_questions_are_rejected(content, message):
    with pytest.raises(InputError, match=message):
        parse_questions(content)


def test_answer_first_does_not_win_ties(write):
    questions = write("cat | kitten | road | car\nzzz | kitten | road | car")
    [row] = synonym.test(questions, corpus=CORPUS, answer_first=True, details=True).results
    assert [question["correct"] for question in row["details"]] == [True, False]


def test_unused_column_is_reported(write):
    report = synonym.test(write("word,answer,a,b,remark\ncat,dog,car,dog,kitten"), corpus=CORPUS)
    assert report.results[0]["accuracy"] == 100
    assert report.notes[0].endswith("hold no choices: remark.")


@pytest.mark.parametrize(
    "content",
    [
        "old new 1.5\nsun day 9",
        "old\t\tnew\t1.5\nsun\tday\t\t9",
        "My pairs, rated\n\nWord 1\tWord 2\tHuman (mean)\nold\tnew\t1.5\nsun\tday\t9",
        "Word 1 Word 2 Human (mean)\nold new 1.5\nsun day 9",
        "Word 1,Word 2,Human (mean),1,2\nold,new,1.5,1,2\nsun,day,9,8,10",
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\tSD(SimLex)\nold\tnew\tA\t1.5\t3\t1\nsun\tday\tN\t9\t4\t2",
        "old-j new-j 1.5\nsun-n day-n 9",
        "id;word1;word2;score\n1;old;new;1,5\n2;sun;day;9,0",
        'word1,word2,score\nold,new,"1,5"\nsun,day,9',
        "score,word1,word2\n1.5,old,new\n9,sun,day",
        "pos,word1,word2,sd,mean\nA,old,new,3,1.5\nN,sun,day,,9",
        ",word1,word2,value\n0,old,new,1.5\n1,sun,day,9",
        "Similarity of pairs\nold new 1.5\nsun day 9",
    ],
)
def test_pair_file_layouts_parse_identically(content):
    assert read_pairs(Source.from_text(content))[:2] == ([("old", "new", 1.5), ("sun", "day", 9)], [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a b\nc d 1", ":1: expected"),
        ("a b 1\nc d x", ":2: expected"),
        ("w1,w2,sim\na,,1\nc,d,2", ":2: expected"),
        ("a,b,1,5\nc,d,6,0", ":1: 1,5 may be one number or two"),
        ("a,b,1\nc,d,6,5", r":2: has more fields \(4\) than the first pair"),
        ("w1,w2,sim\na,b,1,5\nc,d,6,0", r":2: has more fields \(4\) than the header"),
        ("w1,w2,ann,bob\na,b,1,5", ":1: .*--score-column.*: ann, bob"),
    ],
)
def test_malformed_pairs_are_rejected(content, message):
    with pytest.raises(InputError, match=message):
        read_pairs(Source.from_text(content))


def test_score_column_selects_ratings():
    assert read_pairs(Source.from_text("w1,w2,Rater_A,mean\na,b,1,5"), "rater a") == ([("a", "b", 1)], [], "rater a")


def test_unrated_pairs_are_counted(write):
    ratings = write("w1,w2,sim\ncat,dog,\ncat,kitten,9\ndog,car,NA\ncat,car,1")
    report = synonym.pairs(ratings, corpus=CORPUS)
    assert report.results == [
        {"similarity": "cosine", "spearman": pytest.approx(1), "total": 2, "covered": 2, "unrated": 2}
    ]
    assert report.notes == ["Skipped 2 pair(s) with no score, the first on line 2."]
