"""Stopword files."""

import pytest

from wordsense.text.stopwords import load_stopwords


@pytest.mark.parametrize("content", ["the\na\n,\n", "# mine\nTHE\t a\n\n,", '"the","a"\n,'])
def test_stopword_file_formats_are_equivalent(write, content):
    assert load_stopwords(write(content)) == {"the", "a", ","}
