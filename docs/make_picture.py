"""Write page.png, the README's picture of `lesk predict --format html`. Needs Playwright, and Chromium on the PATH."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

TEXT = (
    "The bank approved our loan on Friday, so we threw a party and hired a band. "
    "Nobody had the heart to bring up the bill, or the interest we would soon be paying.\n\n"
    "Next morning a crane waded along the bank of the river."
)
HOVERED_WORD = "crane"
VIEWPORT = {"width": 780, "height": 900}
MARGIN = 36  # pixels below the card


def take_screenshot(html: str) -> bytes:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=VIEWPORT, device_scale_factor=2, offline=True)
        page.set_content(html)
        page.locator("footer").evaluate("footer => footer.remove()")
        page.locator("[data-senses]", has_text=HOVERED_WORD).hover()
        card = page.locator("#card").bounding_box()
        return page.screenshot(clip={"x": 0, "y": 0} | VIEWPORT | {"height": card["y"] + card["height"] + MARGIN})


if __name__ == "__main__":
    command = [sys.executable, "-m", "wordsense", "lesk", "predict", TEXT, "--format", "html"]
    html = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    # A palette keeps the file small.
    picture = Image.open(io.BytesIO(take_screenshot(html))).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    picture.save(Path(__file__).with_name("page.png"), optimize=True)
