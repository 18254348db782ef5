from threading import Event

import pytest

from signoff.client import Client, errors
from signoff.client.worker import GiveUp, Worker
from tests.sdk.connecting import URL, Wire, client_of
from tests.support.graphs import Graph


@pytest.fixture
def instance(site, client):
    client.queues.create("q")
    settings = {"outputField": "result", "leaseSeconds": 1, "retryDelaySeconds": 0, "maxAttempts": 2}
    site.publish(Graph().node("work", "task", queue="q", **settings).line())
    instance_id = site.start({"n": 2})
    return lambda: client.instances.get(instance_id)


def worker(client, handler):
    return Worker(client, "q", handler, pause_seconds=0)


def test_what_the_handler_returns_completes_the_work(client, instance):
    doubling = worker(client, lambda work: work.data["n"] * 2)
    assert [doubling.run_once(), doubling.run_once()] == [True, False]
    assert (instance().status, instance().data["result"]) == ("approved", 4)
    assert [queue.name for queue in client.queues.list()] == ["q"]


@pytest.mark.parametrize(
    ("error", "attempts"), [(OSError("disk full\0\ud800" + "!" * 9000), 2), (GiveUp("disk full"), 1)]
)
def test_what_the_handler_raises_fails_the_attempt_and_then_the_step(site, client, instance, caplog, error, attempts):
    # xdist cannot carry a captured log that holds half a surrogate pair.
    caplog.set_level("ERROR", "signoff.client.worker")
    seen = []

    def failing(work):
        seen.append(work.attempt)
        raise error

    while worker(client, failing).run_once():
        site.settle()
    assert len(seen) == attempts
    assert "disk full" in instance().incidents[0].message


@pytest.mark.parametrize("output", [0.1 + 0.2, "x" * 600_000, 10**40], ids=["float", "long", "digits"])
def test_an_output_that_is_refused_becomes_an_incident_and_the_worker_lives(client, instance, output):
    assert worker(client, lambda _: output).run_once()
    assert "The output was refused" in instance().incidents[0].message


def test_lost_replies_are_repeated_under_their_keys_so_the_work_is_done_once(client, wire, instance):
    wire.losing += ["/lease", "/complete"]
    seen = []
    assert worker(client, seen.append).run_once()
    assert (len(seen), wire.losing, instance().status) == (1, [], "approved")


def test_the_lease_is_extended_while_the_handler_runs(site, instance):
    extended = Event()

    class Watching(Wire):
        def handle_request(self, request):
            response = super().handle_request(request)
            if request.url.path.endswith("/extend") and response.is_success:
                extended.set()
            return response

    def slow(_):
        for _ in range(2):
            site.clock.advance(700)
            extended.clear()
            assert extended.wait(40)

    assert worker(client_of(site, Watching(site)), slow).run_once()
    assert instance().status == "approved"


def test_work_that_was_cancelled_meanwhile_is_let_go(client, instance):
    assert worker(client, lambda work: client.instances.cancel(work.instance_id).deduplicated).run_once()
    assert instance().status == "cancelled"


def test_stopping_finishes_the_work_in_hand_and_takes_no_more(site, client, instance):
    site.start()
    stopping = worker(client, lambda _: stopping.stop())
    stopping.run()
    assert sorted(each.status for each in client.instances.list()) == ["approved", "running"]


def test_a_refused_token_ends_the_loop(wire):
    with pytest.raises(errors.Unauthenticated):
        worker(Client(URL, "wrong", transport=wire), print).run()
