"""The pages of `--format html`. Tests marked `browser` open them in Chromium."""

import shutil

import pytest
from helpers import FIXTURES, run_cli

from wordsense import WordsenseError
from wordsense.lesk.options import PAGE_K
from wordsense.output.text_page import render_text_page
from wordsense.output.usage_page import render_usage_page

RIVER, CITY = FIXTURES / "river.txt", FIXTURES / "city.txt"
LOAN = "The bank approved my loan."
MARKUP_TEXT = (
    """The bank </script><script>document.title = "run"</script> <img src=x> &amp; {{ 7 * 7 }} lent "money"."""
)
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, timeout=0)


@pytest.fixture
def open_page(browser, write):
    """Open a page. The test fails if the page makes a request, logs a message or raises an error."""
    unexpected_events, contexts = [], []

    def open_page(chunks, **device):
        url = write("".join(chunks), "page.html").as_uri()
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == url or unexpected_events.append(request.url))
        page.on("console", lambda message: unexpected_events.append(message.text))
        page.on("pageerror", lambda error: unexpected_events.append(error))
        page.set_default_timeout(120_000)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert unexpected_events == []


def render_text(lesk, text):
    return render_text_page(lesk.annotate(text), lesk.settings)


def fits_viewport(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.browser
def test_card_shows_senses_on_hover_and_focus(open_page, extended):
    page, predictions = open_page(render_text(extended, LOAN)), extended.predict(LOAN, k=PAGE_K)
    card, words = page.locator("#card"), page.locator("[data-senses]")
    assert words.all_text_contents() == [each.word for each in predictions] and card.is_hidden()
    words.last.hover()
    assert predictions[-1].senses[0].definition in card.inner_text()
    page.mouse.move(1, 1)
    assert card.is_hidden()
    page.keyboard.press("Tab")
    assert card.locator(".choice > span").all_inner_texts() == [sense.definition for sense in predictions[0].senses]
    page.keyboard.press("Escape")
    assert card.is_hidden()


@pytest.mark.browser
def test_uncertain_words_are_styled_and_open_a_card_on_tap(open_page, extended):
    text = f"{LOAN} They make it, take it, run it and set it. " + "x" * 80
    page = open_page(render_text(extended, text), **PHONE)
    uncertain_words = [each.word for each in extended.predict(text) if each.senses[0].score <= 0.5]
    words = page.locator("main .uncertain")
    assert words.all_text_contents() == uncertain_words
    assert words.first.evaluate("word => getComputedStyle(word).textDecorationStyle") == "dotted"
    words.first.tap()
    assert page.locator("#card").evaluate("card => getComputedStyle(card).textDecorationLine") == "none"
    card, word = page.locator("#card").bounding_box(), words.first.bounding_box()
    assert fits_viewport(page) and card["width"] == 360
    assert card["y"] >= word["y"] + word["height"] or card["y"] + card["height"] <= word["y"]
    page.locator("h1").tap()
    assert page.locator("#card").is_hidden()


@pytest.mark.browser
def test_markup_in_input_is_escaped(open_page, extended, write):
    page = open_page(render_text(extended, MARKUP_TEXT.split()))
    assert page.locator("section").text_content().strip() == MARKUP_TEXT
    assert page.title() != "run" and page.locator("img").count() == 0
    tokens = "".join(f"{number}\t{word}" + "\t_" * 8 + "\n" for number, word in enumerate(MARKUP_TEXT.split(), 1))
    page = open_page(render_usage_page(extended.usage("bank", write(tokens, "a&amp;b.conllu"))))
    assert page.title() == "bank in a&amp;b.conllu" and page.locator("img").count() == 0
    assert "</script><script>" in page.locator(".line").inner_text()


@pytest.mark.browser
def test_usage_page_scales_bars_and_filters_lines(open_page, extended):
    report = extended.usage("bank", RIVER, against=CITY, examples=9)
    page, first = open_page(render_usage_page(report)), report.results[0]
    bar, track = (page.locator(name).first.bounding_box()["width"] for name in (".bar", ".track"))
    assert bar / track == pytest.approx(first["share"], abs=0.01)
    columns = page.locator("mark").evaluate_all("marks => marks.map(mark => mark.getBoundingClientRect().left)")
    assert len(columns) == 8 and len(set(columns)) == 1
    lines = page.locator(".line:visible")
    page.locator(".sense").first.press("Enter")
    assert lines.count() == first["count"] + first["against_count"] < 8
    page.locator(".show-all").press("Enter")
    page.locator("input").fill("HERON")
    assert lines.count() == 1 and page.locator("output").inner_text() == "1 of 8 lines"
    page.set_viewport_size(PHONE["viewport"])
    assert fits_viewport(page)


@pytest.mark.browser
def test_usage_page_labels_the_interval_by_method(open_page, extended, classic):
    calibrated, sampling_only = (
        open_page(render_usage_page(lesk.usage("bank", RIVER))) for lesk in (extended, classic)
    )
    assert "95% interval" in calibrated.locator(".legend").inner_text()
    assert "sampling error only" in sampling_only.locator(".legend").inner_text()
    assert "95% interval" not in sampling_only.locator("body").inner_text()


@pytest.mark.browser
def test_repr_html_renders_working_iframes(open_page, extended):
    cells = [result._repr_html_() for result in (extended.predict(LOAN), extended.usage("bank", RIVER))]
    page = open_page(['<meta charset="utf-8">', *cells])
    text, usage = (page.locator("iframe").nth(number).content_frame for number in range(2))
    text.locator("[data-senses]").first.focus()
    assert "financial institution" in text.locator("#card").inner_text()
    assert usage.locator("output").inner_text() == "4 of 4 lines"


@pytest.mark.parametrize(
    ("text", "expected_starts"),
    [
        ("The cat sat on\nthe mat. It slept\nthere.\nThen it\nwoke.\n\nA dog came.", [False, False, False, True]),
        ("The cat sat.  It slept.\r\nA dog came. It barked.\r\n", [False, False, True, False]),
    ],
)
def test_paragraph_starts_are_detected_in_strings_and_files(classic, write, text, expected_starts):
    [from_text] = classic.annotate(text)
    [from_file] = classic.annotate_files(write(text))
    assert from_text.paragraph_starts == from_file.paragraph_starts == expected_starts


def test_paragraph_starts_are_detected_in_single_line_html(classic, write):
    page = write("<html><body><p>The cat sat. <b>It</b> slept.</p><p>A dog came.</p></body></html>", "page.html")
    [passage] = classic.annotate_files(page)
    assert passage.paragraph_starts == [False, False, True]


def test_table_row_shows_its_id_and_problem(classic, write):
    french = "Nous avons marché le long de la rivière et nous sommes rentrés à la maison avec les enfants."
    table = write(f"id,text\nfirst,{LOAN}\nsecond,{french}\n", "notes.csv")
    page = "".join(render_text_page(classic.annotate_files(table), classic.settings))
    first, second = (paragraph for paragraph in page.splitlines() if paragraph.startswith("<p><small>"))
    assert "first</small>" in first and "data-senses" in first and "not in English" not in first
    assert french in second and "not in English" in second


def test_missing_target_raises(classic):
    with pytest.raises(WordsenseError, match="not in the text"):
        list(classic.annotate(LOAN, "zebra"))


@pytest.mark.parametrize("command", [["predict"], ["usage", "bank"]])
def test_html_output_is_atomic_and_omits_directory_names(command):
    arguments = "lesk", *command, "--method", "classic", "--format", "html", "--input", RIVER
    page = run_cli(*arguments).stdout
    assert page.endswith("</html>\n") and "river.txt" in page and FIXTURES.name not in page
    assert run_cli(*arguments, "--input", "missing.txt", status=2).stdout == ""
