"""The links of the least-privilege check: port calls to AWS actions, and actions to policies."""

import pytest
from moto import mock_aws

from signoff.host.emulator import create_table
from signoff_core.adapters.aws.service import Service
from signoff_core.ports.messaging import BusEvent, JobRef, Mail, Outbound
from signoff_core.ports.table import ABSENT, Check, Delete, Item, Key, Put, Range
from tests.deployment.privileges import NEEDS, differences
from tests.ports.sides import OnMoto

A, B = Key("p", "a"), Key("p", "b")
FAR = 4_000_000_000_000

CALLS = {
    "table.batch_get": lambda r: (r.table.batch_get([A]), r.table.batch_get([A, B])),
    "table.query": lambda r: r.table.query(Range("p"), 1),
    "table.query_index": lambda r: r.table.query_index("a", Range("p"), 1),
    "table.walk": lambda r: r.table.walk("p", None, 1),
    "vault.key": lambda r: r.vault.key("sealing"),
    "table.batch_write": lambda r: r.table.batch_write([Delete(A)]),
    "table.Put": lambda r: [r.table.transact([Put(Item(k, b"", 1, 1)) for k in keys]) for keys in ([A], [A, B])],
    "table.Delete": lambda r: [r.table.transact([Delete(k) for k in keys]) for keys in ([A], [A, B])],
    "table.Check": lambda r: r.table.transact([Check(Key("p", "c"), ABSENT)]),
    "blobs.get": lambda r: r.blobs.get("a"),
    "blobs.put": lambda r: r.blobs.put("a", b""),
    "blobs.delete": lambda r: r.blobs.delete("a"),
    "scheduler.schedule": lambda r: [r.scheduler.schedule("a", due, "m") for due in (0, FAR)],
    "scheduler.cancel": lambda r: r.scheduler.cancel("a"),
    "steps.send": lambda r: r.steps.send(["m"]),
    "outbound.send": lambda r: r.outbound.send([Outbound("receiver", "m")]),
    "bus.publish": lambda r: r.bus.publish([BusEvent("a", {})]),
    "jobs.start": lambda r: r.jobs.start(JobRef("n", "j", "backtest", 1)),
    "mailer.send": lambda r: r.mailer.send(Mail("1", "ana@example.com", "s", "t")),
}
SIGNED_ONLY = {"blobs.upload_target", "blobs.download_url"}
# IAM checks these in the course of another action.
IMPLIED = {"s3:ListBucket", "iam:PassRole", "ses:SendRawEmail"}


def test_each_port_call_needs_exactly_the_actions_that_its_adapter_takes(monkeypatch):
    taken = set()

    def note(params, model, **_):
        service = model.service_model.signing_name
        names = [f"{kind}Item" for action in params.get("TransactItems", []) for kind in action] or [model.name]
        taken.update(f"{service}:{name.removesuffix('Batch')}" for name in names)

    def watched(service, made=Service.client.fget):
        client = made(service)
        client.meta.events.register("provide-client-params", note, unique_id="note")
        return client

    monkeypatch.setattr(Service, "client", property(watched))
    assert CALLS.keys() == NEEDS.keys() - SIGNED_ONLY
    with mock_aws():
        runtime = OnMoto().runtime
        create_table(Service("dynamodb"), "items")
        Service("s3").client.create_bucket(Bucket="blobs")
        for name, call in CALLS.items():
            taken.clear()
            call(runtime)
            assert taken == {right.split()[0] for right in NEEDS[name]} - IMPLIED, name


@pytest.mark.parametrize(
    ("function", "calls", "finding"),
    [
        ("tasks", {"bus.publish"}, "tasks lacks events:PutEvents on Bus"),
        ("tasks", {"table.batch_get"}, "tasks never uses dynamodb:PutItem on Table"),
        ("meta", {"table.query_index"}, "meta lacks dynamodb:Query on Table/index"),
    ],
)
def test_a_missing_right_and_an_unused_one_are_both_found(function, calls, finding):
    assert finding in differences(function, calls)
