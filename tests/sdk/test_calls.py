"""What holds for every call."""

from datetime import UTC, datetime
from decimal import Decimal

import httpx
import pytest

from signoff.client import Client, errors, models
from tests.sdk.connecting import URL, answering
from tests.support.graphs import Graph


@pytest.fixture
def echo(site, client):
    site.publish(Graph().line())
    return lambda value: client.instances.start("flow", {"value": value}).instance.data["value"]


@pytest.mark.parametrize("number", [Decimal("0.1000000000000000000000000000000000001"), 2**100 + 1, Decimal("5000.10")])
def test_a_number_comes_back_digit_for_digit(echo, number):
    assert repr(echo(number)) == repr(number)


def test_a_short_float_is_sent_as_it_was_written(echo):
    assert echo([5000.01]) == [Decimal("5000.01")]


@pytest.mark.parametrize("value", [0.1 + 0.2, 12345678901234567890.12, float("nan"), float("inf"), object(), "\ud800"])
def test_a_value_that_would_arrive_changed_is_not_sent(echo, wire, value):
    with pytest.raises(errors.UsageError):
        echo({"deep": [value]})
    assert wire.sent == []


def test_fields_and_choices_of_a_newer_service_are_tolerated():
    user = {"id": "ann", "name": "Ann", "email": None, "department": None, "roles": [], "posts": [], "groups": []}
    me = {
        "user": user | {"permissions": ["admin", "tomorrow"], "active": True, "added": 1},
        "permissions": [],
        "namespace_id": "n",
        "credential_id": None,
        "queues": None,
        "rights": [],
    }
    grants = {"grants": [{"right": "AUDIT", "subject": "everyone", "effect": "ask", "added": 1}], "can_change": True}
    client = answering(lambda request: httpx.Response(200, json={"data": me if "/me" in request.url.path else grants}))

    assert client.me().user.permissions == [models.Permission.ADMIN, "tomorrow"]
    assert client.definitions.grants("flow").grants == [models.Grant("AUDIT", "everyone", "ask")]


@pytest.mark.parametrize("content", [b"<html>Sign in to the hotel's network</html>", b"[]", b'{"data": {}}', b"\xff"])
def test_a_reply_from_something_else_leaves_the_outcome_unknown(content):
    with pytest.raises(errors.NetworkError, match="not Signoff's") as raised:
        answering(lambda _: httpx.Response(200, content=content)).queues.create("q", idempotency_key="k")
    assert (raised.value.outcome_unknown, raised.value.idempotency_key) == (True, "k")


@pytest.mark.parametrize(("status", "unknown"), [(301, True), (429, False), (502, True), (503, True)])
def test_a_bare_status_from_a_gateway_is_an_api_error(status, unknown):
    with pytest.raises(errors.ApiError, match=str(status)) as raised:
        answering(lambda _: httpx.Response(status, text="Gateway")).queues.create("q")
    assert (raised.value.status, raised.value.outcome_unknown) == (status, unknown)


def test_a_refused_connection_is_known_to_have_done_nothing():
    def refuse(_):
        raise httpx.ConnectError("refused")

    with pytest.raises(errors.Unreachable, match=URL) as raised:
        answering(refuse).queues.create("q")
    assert not raised.value.outcome_unknown


def test_each_envelope_gives_a_typed_error(client, wire):
    with pytest.raises(errors.NotFound) as v1:
        client.definitions.get("absent")
    with pytest.raises(errors.NotFound, match="absent"):
        client.designs.get("absent")
    with pytest.raises(errors.NotFound) as package:
        client.packages.export("absent")
    with pytest.raises(errors.PermissionDenied):
        client.acting_as("ann").queues.create("q")
    with pytest.raises(errors.Unauthenticated):
        Client(URL, "wrong", transport=wire).me()
    assert (v1.value.code, len(v1.value.request_id)) == ("NOT_FOUND", 32)
    assert package.value.code == "WFPKG_WORKFLOW_NOT_FOUND"


@pytest.mark.parametrize("user_id", ["张伟", "a/b?c=d#e%41 {f}", "Zoë"])
def test_an_id_stays_text_in_a_path_a_query_and_a_header(client, user_id):
    client.directory.upsert(users=[models.UserRecord(id=user_id, name="Someone")])
    assert client.directory.user(user_id).id == user_id
    assert [user.id for user in client.directory.users(ids=[user_id])] == [user_id]
    assert client.acting_as(user_id).me().user.id == user_id
    assert client.me().user is None


@pytest.mark.parametrize("bad", ["", "..", "\udcff"])
def test_an_id_that_would_reach_another_route_is_not_sent(client, wire, bad):
    with pytest.raises(errors.UsageError):
        client.forms.delete(bad)
    assert wire.sent == []


@pytest.mark.parametrize("user", ["", "ann\r\nX-Other: 1"])
def test_a_malformed_user_never_falls_back_to_the_credential(client, wire, user):
    with pytest.raises(errors.UsageError, match="Act-As-User"):
        client.acting_as(user).me()
    assert wire.sent == []


def test_a_listing_fetches_pages_as_they_are_needed(client, wire):
    client.directory.upsert(users=[models.UserRecord(id=f"u{n:03}", name="U", roles=["crowd"]) for n in range(250)])
    members = client.directory.role_members("crowd")
    wire.sent.clear()
    assert (next(iter(members)).id, len(wire.sent)) == ("u000", 1)
    assert [user.id for user in members] == [f"u{n:03}" for n in range(250)]
    assert members.page(limit=2, cursor=members.page(limit=2).next_cursor).items[0].id == "u002"


def test_a_listing_goes_on_past_an_empty_page():
    pages = iter([{"items": [], "next_cursor": "more"}, {"items": [{"id": "last"}], "next_cursor": None}])
    client = answering(lambda _: httpx.Response(200, json={"data": next(pages)}))
    assert list(client.directory.roles()) == [models.LabelView("last")]


def test_times_go_and_come_as_datetimes(client):
    end = datetime(2999, 1, 1, tzinfo=UTC)
    assert client.credentials.create("job", [], expires_at=end).credential.expires_at == end
    assert list(client.audit.list(since=end)) == []


def test_the_environment_supplies_what_is_not_given(site, wire, monkeypatch):
    monkeypatch.setenv("SIGNOFF_URL", f"{URL}/")
    monkeypatch.setenv("SIGNOFF_TOKEN", f"{site.token}\n")
    assert Client(transport=wire).me().namespace_id == site.namespace
    with pytest.raises(errors.UsageError, match="SIGNOFF_TOKEN"):
        Client(token="", transport=wire)


@pytest.mark.parametrize(
    "url", ["signoff.test:8080", "ftp://signoff.test", "http://", "http://a..test", f"{URL}:99999"]
)
def test_an_address_that_is_not_one_is_refused(url):
    with pytest.raises(errors.UsageError, match="is not an address"):
        Client(url, "token")
