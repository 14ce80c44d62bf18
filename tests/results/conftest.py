import shutil
from contextlib import contextmanager

import pytest

from tests.support import need


@pytest.fixture(scope="module")
def opened():
    """Open a report in a real Chromium that is offline. It may make no request and log no error."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    need(program, "Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)

        @contextmanager
        def open_report(path, width=1280):
            requests, errors = [], []
            with browser.new_context(offline=True, viewport={"width": width, "height": 800}) as context:
                context.set_default_timeout(120_000)
                page = context.new_page()
                page.on("request", lambda request: requests.append(request.url))
                page.on("pageerror", lambda error: errors.append(error.message))
                page.on("console", lambda message: errors.append(message.text))
                page.goto(path.as_uri())
                yield page
            assert (set(requests), errors) == ({path.as_uri()}, [])

        yield open_report
        browser.close()
