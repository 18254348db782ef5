"""The desk, as a person works it."""

import re

from playwright.sync_api import expect

from tests.browser.designing import choose


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def field(scope, label):
    return scope.get_by_label(label, exact=True)


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)


def pick(scope, label, name):
    choose(field(scope, label), name)


def confirm(page, name):
    """Press a dialog's button, and wait for it to have worked."""
    dialog = page.get_by_role("dialog")
    button(dialog, name).click()
    # While it works, its spinner is part of its name.
    expect(dialog.get_by_role("button", name=re.compile(rf"^(loading )?{name}$"))).to_be_hidden()


def offer(page, action):
    """Open an action's dialog, from under More if it is folded away."""
    expect(card(page, "Progress")).to_be_visible()
    if not button(page, action).count():
        page.get_by_role("button", name="More").click()
    button(page, action).click()
    return page.get_by_role("dialog")


def act(page, action, comment=""):
    field(offer(page, action), "Comment").fill(comment)
    confirm(page, action)


def submit(page):
    """Start the request, and give its id."""
    button(page, "Submit").click()
    expect(page).to_have_url(re.compile("/requests/"))
    return page.url.rpartition("/")[2]


def lose_reply(page, pattern):
    """The next call to a matching address reaches the server, but its reply does not come back."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(pattern, lose, times=1)
