"""Opening an explorer in Chromium, offline. Any error, warning or request fails the test."""

import shutil

import pandas as pd
import pytest
from conftest import absent


@pytest.fixture(scope="module")
def chromium():
    if not (program := shutil.which("chromium")):
        absent("needs Chromium on the PATH, such as Debian's package chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def browse(chromium):
    context, faults = chromium.new_context(offline=True), []

    def opened(path, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        local = (path.as_uri(), "data:")
        page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        page.goto(path.as_uri())
        page.locator("#headline").wait_for()
        return page

    yield opened
    context.close()
    assert faults == []


def cells(page, where):
    """The text of a table's body."""
    read = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.locator(f"{where} tbody tr").evaluate_all(read)


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return read_edges(download.value.path())


def read_edges(path):
    kinds = {"source": str, "target": str, "t_value": float}
    return pd.read_csv(path, dtype=kinds, keep_default_na=False)


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
