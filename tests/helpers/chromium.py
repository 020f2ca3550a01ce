"""Headless Chromium, for the tests of pages."""

from helpers.support import need_program

_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"width": 360, "height": 740}


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=need_program("chromium"), args=_OFFLINE)
