"""HTML, Markdown and the markup embedded in plain text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordsense import InputError
from wordsense.inputs import markdown_parser
from wordsense.inputs.offsets import OffsetTracker
from wordsense.inputs.registry import get_prose_filters
from wordsense.inputs.sources import Source


def extract_text(input_format, *blocks):
    filters = get_prose_filters(input_format, Source.from_text("", "file"))
    return "".join(OffsetTracker(1).apply_filters(filters, blocks))


def extract_words(input_format, content):
    return " ".join(extract_text(input_format, content).split())


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ul><li>one<li hidden>secret</ul><p>two</p><ul><li>three</ul>", "one two three"),
        ("<ul><li hidden>secret<ul><li>secret<li>secret</ul>secret<li>one</ul>", "one"),
        ("<select><option hidden>secret</select><p>one</p><select><option>two</select>", "one two"),
        ("<select><optgroup hidden><option>secret<option>secret<optgroup><option>one</select>", "one"),
        ("<dl><dt hidden>secret<dd>one<dd hidden>secret<dt>two</dl>", "one two"),
        ("<table><tr><td hidden>secret<th>one<tr hidden><td>secret<td>secret<tr><td>two</table>", "one two"),
        ("<table><thead hidden><tr><td>secret<tbody><tr><td>one</table>", "one"),
        ("<table><caption hidden>secret<tr><td>one</table>", "one"),
        ("<table><tr><td hidden><table><tr><td>secret<td>secret</table><td>one</table>", "one"),
        ("<div><p hidden>secret</div>one<p hidden>secret<hr>two<p hidden>secret", "one two"),
        ("<p hidden>secret <button>secret</button> secret<h1>one</h1>", "one"),
        ("<p>one<noscript><p>secret</noscript><p>two", "one two"),
        ("<ruby>one<rt hidden>secret</ruby> two", "one two"),
        ("<p><span STYLE='DISPLAY: none'>secret</p><p>one", "one"),
        ("<div hidden><div>secret</div>secret</div>one", "one"),
        ("<body style='display:none'><p>one</body>", "one"),
        ("<p>The &lt;table&gt; and &lt;br&gt; tags</p>", "The <table> and <br> tags"),
    ],
)
def test_html_hides_exactly_the_hidden_elements(html, expected):
    assert extract_words("html", html) == expected


@pytest.mark.parametrize(
    ("html", "message"),
    [
        ("<body>\n<div hidden>one\n<p>two</body>", "file:2: has a hidden <div> that is never closed"),
        ("<p>one\n<!-- two", "file:2: has a tag, comment or script that is never closed"),
    ],
)
def test_unclosed_html_error_names_the_line(html, message):
    with pytest.raises(InputError, match=message):
        extract_text("html", html)


@pytest.mark.parametrize("input_format", ["text", "markdown"])
@pytest.mark.parametrize(
    "text",
    [
        "Stop if load<max and speed=3 or heat>90 today",
        "She wrote <please cancel my order=77> twice",
        "True if a<b and c=2 or d>3",
        "Send it to <address> by <time> and press <Enter>",
        "Ask <help@example.org about it> or use vector<int> for R&D; maybe",
        "Really<!not this one> and <?nor this>",
        "Either a</b or c>d",
    ],
)
def test_angle_brackets_in_prose_are_kept(input_format, text):
    assert extract_words(input_format, text).replace("<", "").replace(">", "") == text.replace("<", "").replace(">", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a <a href=/x target="_blank" download>link</a> b', "a link b"),
        ("a<br>b<BR />c<p>d<img src=x.png>e", "a b c d e"),
        ("<address>a</address> <quote>b</quote> <o:p></o:p>", "a b"),
        ('a <ref name="first"> b', "a b"),
        ("a&lt;br /&gt;b &amp;amp; c &lt;a href=&quot;x y&quot;&gt;d", "a b & c d"),
        ("a <!-- <b>old</b> --> b <script>if (x < y) z()</script> c", "a b c"),
        ("<salt &amp; pepper>", "<salt & pepper>"),
    ],
)
def test_unambiguous_markup_in_prose_is_removed(text, expected):
    assert extract_words("text", text) == expected


_FRAGMENTS = "<time> </time> <b> <li> </ul> <!--x--> &amp; &lt;br&gt; word <script>x</script>".split()


@pytest.mark.parametrize("input_format", ["text", "html", "xml"])
@given(st.lists(st.sampled_from([*_FRAGMENTS, " " * 40_000]), max_size=12), st.lists(st.integers(0, 12), max_size=4))
def test_result_is_independent_of_block_boundaries(input_format, fragments, cut_fragments):
    content = "".join(fragments)
    cuts = sorted(len("".join(fragments[:count])) + 2 for count in cut_fragments)
    blocks = [content[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]
    assert extract_text(input_format, *blocks) == extract_text(input_format, content)


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\ntitle: Loans\n---",
        "---\n# generated\nTitle: Loans\ntags:\n- bank\n\nsummary: >\n  The bank\n\n  lends.\nids: [\n  1\n]\n...",
        '+++\ntitle = "Loans"\n+++',
    ],
)
def test_front_matter_is_skipped_with_a_warning(front_matter, caplog):
    assert extract_words("markdown", f"{front_matter}\nThe text.\n") == "The text."
    assert "skipped the front matter" in caplog.text


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Note: we are closed.", "Note: we are closed."),
        ("Q: Why?\n\nA: It rained.", "Q: Why? A: It rained."),
        ("status: closed\n\nWe open on Monday.", "status: closed We open on Monday."),
        ("status: closed\n\n# Hours\n\n- Monday", "status: closed Hours Monday"),
    ],
)
def test_prose_between_horizontal_rules_is_kept(content, expected):
    assert extract_words("markdown", f"---\n{content}\n\n---\nEnd") == f"{expected} End"


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Run `git\nstatus` now and then", "Run git status now and then"),
        ("| a \\| b | c |\n|-|-|\n| `d\\|e` | f |", "a | b c d|e f"),
        ("[![badge](a.png)](b.html) [one [two]][ref]\n\n[ref]: c.html", "one [two]"),
        ("<!-- never closed\n\nThe text", "<!-- never closed The text"),
        (f"<script>\n{'plot(); ' * 10_000}\n</script>\n\nThe text", "The text"),
    ],
    ids=["code", "table", "links", "comment", "script"],
)
def test_markdown_keeps_exactly_the_rendered_words(markdown, expected):
    assert extract_words("markdown", markdown) == expected


@pytest.mark.parametrize("unit", ["[", "![", "[ [] "])
def test_unmatched_brackets_take_few_steps_each(unit, monkeypatch):
    inline_parser = markdown_parser._create_inline_parser().inline
    skip_token, calls = inline_parser.skipToken, []
    monkeypatch.setattr(inline_parser, "skipToken", lambda state: calls.append(skip_token(state)))
    content = unit * 2000 + "end"
    assert extract_words("markdown", content) == content
    assert 2000 <= len(calls) <= 15 * len(content)


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        ("Title\n\n" + ">" * 300 + " deep", "file:3: .* nested over 100 levels"),
        ("- " * 300 + "deep\n\nThe text", "file:1: .* nested over 100 levels"),
        ("> # heading\ntext\n" * 2000, "too complex"),
        ("|a" * 200 + "\n" + "|-" * 200 + "\n" + "b\n" * 200, "too complex"),
    ],
    ids=["quotations", "lists", "lazy", "table"],
)
def test_pathological_markdown_is_refused(markdown, message):
    with pytest.raises(InputError, match=f"{message}.*--input-format text"):
        extract_text("markdown", markdown)
