"""What the tests of requests share."""

from contextlib import contextmanager

from signoff.host.triggers import queue_event
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.services.instances import repository as instances
from signoff_core.store.session import Session
from tests.support.graphs import Graph
from tests.support.site import Site

INSTANCES = "/v1/instances"


class Interruptible:
    """A table that lets something else happen just before one of its calls."""

    def __init__(self, table):
        self.table, self.countdown, self.interruption = table, 0, None

    def __getattr__(self, name):
        def call(*arguments):
            self.countdown -= 1
            if self.interruption and self.countdown < 0:
                interruption, self.interruption = self.interruption, None
                interruption()
            return getattr(self.table, name)(*arguments)

        return call


@contextmanager
def fresh_site(directory, config=None):
    table = SqliteTable(":memory:")
    try:
        yield Site.open(directory, config, table=Interruptible(table))
    finally:
        table.close()


def begin(site, graph, data=None, **keys):
    site.publish(graph, **keys)
    return site.start(data)


def status(site, request):
    return site.instance(request)["status"]


def codes(site, request):
    return [incident["code"] for incident in site.instance(request)["incidents"]]


def resolve(site, request, how, **body):
    return site.post(f"/v1/incidents/{site.instance(request)['incidents'][0]['id']}/{how}", body)


def inbox(site, user, state="open"):
    return site.by(user).items(f"/v1/tasks?state={state}")


def stored(site, request):
    return instances.load(Session(site.runtime, site.namespace), request)


def calling(child="child", **settings):
    """start → P → B → end, where P calls the child and B is bob's."""
    return Graph().node("P", "subprocess", definitionId=child, **settings).approval("B", "bob").line()


def child_of(site, request):
    site.settle()
    return site.instance(request)["children"][-1]


def board(site, count):
    people = [f"member{number:03}" for number in range(count)]
    site.hire([{"id": user, "name": user, "roles": ["board"]} for user in people], [])
    return people


def intercepted(site):
    """Relay what is committed, and take away the messages that are due."""
    while site.host.triggers.relay():
        pass
    site.host.triggers.fire_schedules()
    with site.runtime.steps.take(1000) as messages:
        return messages


def deliver(site, *messages):
    for message in messages:
        assert site.host.invoke("step", queue_event([message])) == {"batchItemFailures": []}


def pack_every_visit(monkeypatch):
    """Store a short request as a long one is stored."""
    monkeypatch.setattr("signoff_core.engine.state._MOST_UNPACKED", 1)
    monkeypatch.setattr("signoff_core.engine.state._LEFT_UNPACKED", 1)
