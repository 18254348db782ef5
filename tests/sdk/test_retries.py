import httpx
import pytest

from signoff.client import Client, errors
from tests.sdk.connecting import URL, Wire, answering, client_of
from tests.support.graphs import Graph


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("signoff.client.connection._FIRST_PAUSE_SECONDS", 0)


def test_a_lost_reply_is_retried_under_the_same_key_and_the_command_happens_once(site):
    site.publish(Graph().approval("A", "ann").line())
    wire = Wire(site)
    wire.losing += ["/v1/instances"] * 2
    assert client_of(site, wire).acting_as("stu").instances.start("flow", {}).deduplicated
    assert (len(wire.sent), len({sent.headers["idempotency-key"] for sent in wire.sent})) == (3, 1)
    assert len(site.items("/v1/instances?view=managed")) == 1


@pytest.mark.parametrize(("status", "attempts"), [(503, 3), (500, 1), (409, 1)])
def test_only_a_503_is_retried_and_only_twice(status, attempts):
    sent = []
    with pytest.raises(errors.ApiError):
        answering(lambda request: sent.append(request) or httpx.Response(status)).categories.delete("old")
    assert [each.headers["idempotency-key"] for each in sent] == [sent[0].headers["idempotency-key"]] * attempts


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.definitions.publish("flow", {}, version="1", reason="New"),
        lambda client: client.designs.publish("flow"),
        lambda client: client.credentials.create("robot", []),
        lambda client: client.webhooks.create("https://example.com"),
    ],
)
def test_a_publish_and_a_call_that_returns_a_secret_are_sent_once(call):
    sent = []
    with pytest.raises(errors.Unavailable):
        call(answering(lambda request: sent.append(request) or httpx.Response(503)))
    assert len(sent) == 1


def test_the_outcome_stays_unknown_when_only_the_retries_fail_to_connect():
    faults = iter([httpx.ReadTimeout("lost"), httpx.ConnectError("down"), httpx.ConnectError("down")])

    def respond(request):
        raise next(faults)

    with pytest.raises(errors.NetworkError) as raised:
        answering(respond).categories.delete("old")
    assert raised.value.outcome_unknown


def test_retries_can_be_turned_off():
    sent = []
    transport = httpx.MockTransport(lambda request: sent.append(request) or httpx.Response(503))
    with pytest.raises(errors.Unavailable):
        Client(URL, "token", retries=0, transport=transport).me()
    assert len(sent) == 1
