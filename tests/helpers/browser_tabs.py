"""Tabs of Chromium on a served course, and ways to use them."""

import contextlib

import pytest
from playwright.sync_api import expect, sync_playwright

from helpers.chromium import launch_chromium

MOST_TABS = 60


@contextlib.contextmanager
def checked_tabs(url, may_log=()):
    """Tabs that must log no error, ask no other host, and fit their screen on every page."""
    trouble = []

    def open_tab(**options):
        page = browser.new_context(**options).new_page()
        page.set_default_timeout(90_000)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith((url, "data:")) or trouble.append(sent.url))
        return page

    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        yield open_tab
        browser.close()
    assert [line for line in trouble if not line.startswith(may_log)] == []


def shows(page, text):
    expect(page.locator("body")).to_contain_text(text)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("getComputedStyle(document.body).maxWidth") != "none"  # The policy let the styles through.


def tab_to(page, selector):
    target = page.locator(selector).first
    expect(target).to_be_visible()
    for _ in range(MOST_TABS):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"the keyboard cannot reach {selector}")


def press(page, selector):
    tab_to(page, selector)
    page.keyboard.press("Enter")
