"""A pool of browser windows, which tests reuse.

A new window starts a process, which reads and compiles the console again. That takes a third of a page's time. So a
window keeps one idle page, which holds the process open. A test gets a new tab, with no cookie and nothing stored.
"""

from contextlib import contextmanager

_MOST_IDLE = 3
_REPORT_VIOLATIONS = """
addEventListener('securitypolicyviolation', (event) => reportError(new Error(`CSP: ${event.violatedDirective}`)))
"""


class WindowPool:
    def __init__(self, browser):
        self._browser = browser
        self._idle = []

    @contextmanager
    def borrow(self, options, stored, *, cached):
        """Yield a window with these options and this local storage. Unless `cached`, it is new, with an empty cache."""
        window = self._reuse_or_open(options) if cached else self._open(options)
        window.clear_cookies()
        window.pages[0].evaluate("(stored) => { localStorage.clear(); Object.assign(localStorage, stored) }", stored)
        yield window
        for page in window.pages[1:]:
            page.close()
        self._idle.append((options, window))
        if len(self._idle) > _MOST_IDLE:
            self._idle.pop(0)[1].close()

    def _reuse_or_open(self, options):
        for index, (its_options, window) in enumerate(self._idle):
            if its_options == options:
                del self._idle[index]
                return window
        return self._open(options)

    def _open(self, options):
        window = self._browser.new_context(**options)
        window.set_default_timeout(20_000)
        window.add_init_script(_REPORT_VIOLATIONS)
        window.new_page().goto("/healthz")
        return window
