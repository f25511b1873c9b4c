"""A real browser, for the tests of pages."""

import shutil
from contextlib import contextmanager

import pytest

PROGRAM = shutil.which("chromium")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
needed = pytest.mark.skipif(PROGRAM is None, reason="there is no chromium on PATH")


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=PROGRAM, args=OFFLINE)
