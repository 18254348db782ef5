"""Browser windows that one test after another uses.

A new window starts a process, which reads and compiles the console again. That takes a third of a page's time. So a
window keeps one idle page, which holds the process open. A test gets a new tab, with no cookie and nothing stored.
"""

from contextlib import contextmanager

_KEPT = 3
_REPORT_VIOLATIONS = """
addEventListener('securitypolicyviolation', (event) => reportError(new Error(`CSP: ${event.violatedDirective}`)))
"""


class Windows:
    def __init__(self, browser):
        self._browser = browser
        self._idle = []

    @contextmanager
    def lent(self, options, stored, *, new):
        """A window with these options and this local storage. A new one has no file of the console in its cache."""
        kept = [] if new else [each for each in self._idle if each[0] == options]
        if kept:
            self._idle.remove(kept[0])
        window = kept[0][1] if kept else self._open(options)
        window.clear_cookies()
        window.pages[0].evaluate("(stored) => { localStorage.clear(); Object.assign(localStorage, stored) }", stored)
        yield window
        for page in window.pages[1:]:
            page.close()
        self._idle.append((options, window))
        if len(self._idle) > _KEPT:
            self._idle.pop(0)[1].close()

    def _open(self, options):
        window = self._browser.new_context(**options)
        window.set_default_timeout(20_000)
        window.add_init_script(_REPORT_VIOLATIONS)
        window.new_page().goto("/healthz")
        return window
