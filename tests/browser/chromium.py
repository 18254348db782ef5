"""Finding and starting Chromium."""

import shutil

import pytest

# The headless shell runs the same engine on half the processor time.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# A window's tabs share a process. No page lives long enough to repay the optimising compilers.
_LIGHT = ["--disable-gpu", "--in-process-gpu", "--process-per-site", "--js-flags=--no-maglev --no-turbofan"]


def launch(playwright):
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.fail("Chromium is not on PATH", pytrace=False)
    return playwright.chromium.launch(executable_path=program, args=[*_QUIET, *_LIGHT])
