"""Every route, called by those who have no business with it. A route that the table lacks fails here."""

import pytest

from signoff_core.model.people import Permission
from tests.api.document import OPERATIONS, assert_fits
from tests.api.fixtures import OURS
from tests.support.graphs import Graph
from tests.support.site import Caller

pytestmark = pytest.mark.parametrize("name", OPERATIONS)


def assert_harmless(furnished, name, caller, status, secrets):
    """What the caller sent may come back."""
    call, before = furnished.calls[name], furnished.table.rows_of(furnished.site.namespace)
    answer = call.send(name, caller)
    assert answer.status == status, answer.content
    assert_fits(name, answer)
    sent = repr(call) + (OURS if isinstance(call.body, bytes) else "")
    # The templates have a step called "Finance review", as we have a department.
    sent += "Finance" if "template" in name else ""
    assert [secret for secret in secrets if secret.encode() in answer.content and secret not in sent] == []
    after = furnished.table.rows_of(furnished.site.namespace)
    assert before
    changed = {key for key in before | after if before.get(key) != after.get(key)}
    if name in ("begin_upload", "save_preferences") and status < 300:
        # Any person may begin an upload or keep preferences of their own, which only adds rows.
        changed &= set(before)
    # A batch is answered with a refusal for each item, and that answer is kept under the caller's key.
    assert {key for key in changed if name != "act_on_tasks" or "|receipt|" not in key.pk} == set()


def private(furnished):
    """What colleagues may not see either."""
    generated = [each for name, each in vars(furnished.ids).items() if name not in ("package", "namespace")]
    return [OURS, "fay@example.com", *generated]


def everything(furnished):
    return [*private(furnished), furnished.site.namespace, "Fay", "Finance", "Cfo", "dept-manager"]


def test_a_stranger_is_asked_for_a_token(furnished, name):
    site, status = furnished.site, furnished.calls[name].outsider if OPERATIONS[name].public else 401
    altered = site.token[:-8] + "".join("1" if letter == "0" else "0" for letter in site.token[-8:])
    for token in (None, "nonsense", altered):
        stranger = Caller(site.host, token, furnished.calls[name].user)
        assert_harmless(furnished, name, stranger, status, everything(furnished))


def test_a_colleague_who_takes_no_part_sees_and_changes_nothing(furnished, name):
    assert_harmless(furnished, name, furnished.site.by("eve"), furnished.calls[name].outsider, private(furnished))


def test_another_namespace_sees_and_changes_nothing_of_ours(furnished, name):
    call = furnished.calls[name]
    assert_harmless(furnished, name, furnished.neighbour.by(call.user), call.neighbour, everything(furnished))


def test_a_credential_that_is_limited_to_another_definition_sees_and_changes_nothing(furnished, name):
    site, call = furnished.site, furnished.calls[name]
    site.publish(Graph().line(), "elsewhere")
    limited = Caller(site.host, site.credential(*Permission, definitions=["elsewhere"]).token, call.user)
    before, answer = furnished.table.rows_of(site.namespace), call.send(name, limited)
    after = furnished.table.rows_of(site.namespace)
    changed = {key.pk.split("|")[1] for key in before | after if before.get(key) != after.get(key)}
    assert changed - ({"session", "audit"} if name == "create_session" else set()) <= (
        {"file", "receipt", "outbox"} if name in ("begin_upload", "complete_upload", "act_on_tasks") else set()
    )
    own = [furnished.ids.request, furnished.ids.finished, furnished.ids.job, "acme-flow", "acme comment"]
    assert [each for each in own if each.encode() in answer.content and each not in repr(call)] == []
