"""Real browsers. Playwright drives Chromium; Selenium also drives Debian's own Firefox."""

import re
import shutil
from urllib.parse import urlsplit

import pytest

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_ENDED = re.compile("Successfully set|[Cc]ompleted after|ERROR|Displaying")


def _program(need, *names):
    found = next(filter(None, map(shutil.which, names)), None)
    need(found, f"{names[0]} on PATH")
    return found


@pytest.fixture(scope="module")
def chromium(need):
    from playwright.sync_api import sync_playwright

    program = _program(need, "chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def driver(request, need):
    """A WebDriver of each browser. Both programs are named, so Selenium downloads neither."""
    from selenium import webdriver

    if request.param == "chromium":
        options, start = webdriver.ChromeOptions(), webdriver.Chrome
        options.binary_location = _program(need, "chromium", "chromium-browser")
        service = webdriver.ChromeService(_program(need, "chromedriver"))
        arguments = ["--headless", "--no-sandbox", *QUIET]
    else:
        options, start = webdriver.FirefoxOptions(), webdriver.Firefox
        options.binary_location = _program(need, "firefox-esr", "firefox")
        service = webdriver.FirefoxService(_program(need, "geckodriver"))
        # geckodriver has no such command, and Selenium leaves its refusal unclosed.
        service.send_remote_shutdown_command = lambda: None
        arguments = ["-headless"]
    for argument in arguments:
        options.add_argument(argument)
    with start(options, service) as started:
        started.set_window_size(1280, 900)
        yield started


class Neo4jBrowser:
    """The Neo4j Browser of a private server, logged in. It can reach no other host."""

    def __init__(self, chromium, server):
        server.browser()
        self._record, self.other_hosts = server.use(), []
        self._page = page = chromium.new_page()
        page.set_default_timeout(90_000)
        page.route("**/*", self._keep_local)
        page.goto(self._record.browser_url)
        page.fill("[data-testid=username]", "neo4j")
        page.fill("[data-testid=password]", self._record.password)
        page.click("[data-testid=connect]")
        page.get_by_text("You are connected").first.wait_for()

    def _keep_local(self, route):
        if urlsplit(route.request.url).port == self._record.browser_port:
            return route.continue_()
        self.other_hosts.append(route.request.url)
        return route.abort()

    def paste(self, text):
        """Run the text, and return what its frame then says."""
        page = self._page
        page.evaluate(
            "document.querySelectorAll('[data-testid=frame]').forEach(f => f.dataset.old = 1)"
        )
        page.locator("#monaco-main-editor textarea").evaluate(
            """(editor, text) => {
              editor.focus();
              const clipboardData = new DataTransfer();
              clipboardData.setData("text/plain", text);
              editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
            }""",
            text,
        )
        page.click("[data-testid=editor-Run]")
        frame = page.locator("[data-testid=frame]:not([data-old])").first
        frame.get_by_text(_ENDED).first.wait_for()
        return frame.inner_text()

    def captions(self):
        frame = self._page.locator("[data-testid=frame]").first
        frame.locator("g.node text").first.wait_for(state="attached")
        return [text.strip() for text in frame.locator("g.node").all_text_contents()]

    def close(self):
        self._page.close()
