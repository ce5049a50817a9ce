import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import Server
from tests.web.story import STORY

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
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None) or pytest.skip("no Chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if a script on it throws or the browser has to block something."""
    contexts, faults = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
