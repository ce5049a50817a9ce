import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import Server
from tests.web.story import STORY

PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def serve():
    servers = []

    def start(documents=STORY, **options):
        servers.append(Server(documents, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


# Playwright keeps an event loop running in the main thread, so it ends with the one module that uses it.
@pytest.fixture(scope="module")
def browser(request):
    """Chromium, unless a test asks for Firefox, which Playwright drives by WebDriver BiDi."""
    name = getattr(request, "param", "chromium")
    path = next(filter(None, map(shutil.which, PROGRAMS[name])), None) or pytest.skip(f"no {name} on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        options = {"args": QUIET} if name == "chromium" else {"channel": "moz-firefox"}
        yield getattr(playwright, name).launch(executable_path=path, **options)


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if a script on it throws or the browser has to block something."""
    contexts, faults = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
