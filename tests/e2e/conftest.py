import os
import shutil

import pytest
from django.conf import settings
from playwright.sync_api import sync_playwright

from tests.support.browser import DESKTOP

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    # Playwright keeps an event loop in this thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def new_page(browser):
    """Opens pages, and fails the test on a script error or a content security violation."""
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(base_url, look=DESKTOP):
        contexts.append(browser.new_context(base_url=base_url, **look))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", note_violation)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page_of(live_server, client_of, new_page):
    def sign_in(user, look=DESKTOP):
        page, name = new_page(live_server.url, look), settings.SESSION_COOKIE_NAME
        session = client_of(user).cookies[name].value
        page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
        return page

    return sign_in
