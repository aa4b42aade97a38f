"""Search, links, history, the keyboard and print, in Chromium and in Firefox."""

import io
import threading
from base64 import b64decode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pypdf import PdfReader
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.wait import WebDriverWait

from annograph.report.html.page import write_report
from tests.report.made_up import findings

MADE = findings(contrasts=3, sets=60, top=2)
LAST = MADE.giga.iloc[-1]


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)
        return self.find("body[data-ready]")

    def until(self, condition):
        return WebDriverWait(self.driver, 30, 0.02).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_elements("css selector", selector))[0]

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def shows(self, contrast, selector):
        """Wait until the element is in view, in this contrast."""
        self.find(f"body:not([aria-busy]):has(#contrast[data-index='{contrast}'])")
        top = self.evaluate("arguments[0].getBoundingClientRect().top", self.find(selector))
        return 0 <= top < self.evaluate("innerHeight")

    @property
    def focused(self):
        return self.driver.switch_to.active_element


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    write_report(MADE, path := tmp_path_factory.mktemp("site") / "report.html")
    handler = partial(SimpleHTTPRequestHandler, directory=path.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield {"file": path.as_uri(), "http": f"http://127.0.0.1:{server.server_port}/report.html"}
        server.shutdown()


@pytest.fixture
def page(driver, addresses):
    opened = Page(driver)
    opened.open(addresses["file"])
    return opened


@pytest.mark.parametrize("scheme", ["file", "http"])
def test_a_hit_keeps_its_place_in_a_link_a_reload_and_the_history(driver, addresses, scheme):
    page, module = Page(driver), "#down-6.arrived:has(.match)"
    page.open(addresses[scheme])
    page.find("nav [href^='#themes']").click()
    assert page.shows(0, "#themes")
    top = page.evaluate("scrollY")
    page.find("#search").send_keys(LAST["input_ids"][0].upper())
    hit = page.find("#found a[href^='#down-6'][href*='time+2']")
    assert page.evaluate("scrollY") == top
    link = hit.get_attribute("href")
    hit.click()
    assert page.shows(2, module)
    driver.refresh()
    page.find("body[data-ready]")
    assert page.shows(2, module)
    driver.back()
    assert page.shows(0, "#themes")
    assert LAST["genes"][0] in page.find("#found:not([hidden])").text
    driver.forward()
    assert page.shows(2, module)
    page.open(link)
    assert page.shows(2, module)
    link = page.find("#summary a[href^='#themes-table']").get_attribute("href")
    page.open(link)
    assert page.shows(2, "#themes-table tr.arrived")


def test_the_keyboard_follows_links_and_moves_in_pictures(page):
    def view():
        return [float(n) for n in page.find("#up-1 svg").get_dom_attribute("viewBox").split()]

    page.find("#summary a[href^='#up-1']").send_keys(Keys.ENTER)
    page.find("#up-1:focus")
    page.press(Keys.TAB, "+")
    zoomed = view()
    page.press(Keys.RIGHT, Keys.DOWN)
    assert view()[0] > zoomed[0] > 0 < zoomed[1] < view()[1]
    page.press("0", Keys.TAB)
    assert page.focused.get_dom_attribute("data-node") == "0"
    assert page.find("#tip:not([hidden])").text.startswith(MADE.giga["label"][0])
    while not (gene := page.focused.get_dom_attribute("data-gene")):
        page.press(Keys.RIGHT)
    page.press(Keys.ENTER)
    assert page.find("#found:focus b").text == gene
    page.press(Keys.ESCAPE)
    assert page.focused.get_dom_attribute("data-gene") == gene
    page.press(Keys.TAB)
    assert page.focused.get_dom_attribute("aria-label") == "Zoom in"


def test_the_keyboard_moves_in_a_heatmap(page):
    page.find(".heatmap td a[tabindex='0']").send_keys(Keys.RIGHT, Keys.DOWN)
    assert page.focused == page.find(".heatmap tbody tr:nth-child(2) td:nth-child(3) a")
    page.press(Keys.ENTER)
    assert page.shows(1, ".arrived:focus")


def test_a4_has_the_folded_parts_and_every_column_and_says_what_it_lacks(page):
    options = PrintOptions()
    options.page_width, options.page_height, options.shrink_to_fit = 21, 29.7, False
    pages = PdfReader(io.BytesIO(b64decode(page.driver.print_page(options)))).pages
    text = "".join("".join(sheet.extract_text().split()) for sheet in pages)
    folded, last = MADE.giga.iloc[11], MADE.iga.iloc[89]
    for words in (
        f"Down 6 {folded['label']}",
        "60 of 120 rows",
        f"down {last['name']} {last['id']}",
        "log10_p genes",
        "one of the report's 3 contrasts",
        "with their genes: not printed",
        "SHA-256",
    ):
        assert "".join(words.split()) in text
    assert not page.find("#modules details.more").get_dom_attribute("open")
