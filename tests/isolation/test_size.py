"""Large requests: their state, their edits and their evidence."""

from decimal import Decimal

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signoff.client import Client
from signoff.host.transport import DirectTransport
from signoff_core.engine import deltas
from signoff_core.engine.events.lifecycle import DataChanged
from signoff_core.engine.history import Entry
from signoff_core.evidence import signing, verifying
from signoff_core.model import exact, limits
from signoff_core.ports.table import ITEM_BYTES
from signoff_core.services.instances import transaction
from signoff_core.services.resources import downloads
from tests.support.graphs import Graph, one_step


def crowd(site, size):
    users = [
        {"id": f"{number * 2654435761 % 2**32:08x}", "name": "Someone", "roles": ["crowd"]} for number in range(size)
    ]
    site.hire(users, [])
    return [user["id"] for user in users]


@pytest.mark.parametrize("ending", ["cancel", "withdraw"])
def test_a_request_that_outgrows_its_item_in_the_background_gets_an_incident_and_can_be_ended(
    site, monkeypatch, ending
):
    monkeypatch.setattr("signoff_core.engine.flow.EVENTS_PER_COMMAND", 10)
    # Compressed, this state would shrink below the limit that it is meant to pass.
    monkeypatch.setitem(vars(site.runtime), "compresses_above", ITEM_BYTES)
    people, graph = crowd(site, 20), Graph()
    for number in range(40):
        graph.approval(f"s{number}", "role:crowd", approvalMode="countersign", repeatApprover="skip")
    site.publish(graph.line())
    request = site.start()
    site.approve(request, *people)
    largest = max(len(item.body) for item in site.runtime.store.every_item() if request in item.key.pk)
    monkeypatch.setattr(transaction, "STORED_BYTES", largest + 300)
    site.settle()

    assert [incident["code"] for incident in site.instance(request)["incidents"]] == ["TOO_LARGE"]
    caller = site if ending == "cancel" else site.by("stu")
    assert caller.post(f"/v1/instances/{request}/{ending}", {}).data["instance"]["status"] == "cancelled"


def test_a_request_with_as_many_open_tasks_as_it_can_hold_can_be_cancelled(site):
    people, graph = crowd(site, 500), Graph().parallel("fork", "join").chain("start", "fork").chain("join", "end")
    for number in range(2):
        graph.approval(f"s{number}", "role:crowd", approvalMode="countersign").chain("fork", f"s{number}", "join")
    site.publish(graph)
    request = site.start()
    site.settle()
    assert len(site.open_tasks(request)) == limits.UNFINISHED_TASKS
    assert site.post(f"/v1/instances/{request}/cancel", {}).data["instance"]["status"] == "cancelled"
    site.settle()
    assert site.by(people[0]).items("/v1/tasks") == []


VALUES = st.recursive(
    st.sampled_from([None, True, 1, 0, False, Decimal("1.0"), Decimal("1.00"), "", "a" * 600, "a" * 300 + "b" * 300]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
)


@given(st.lists(VALUES, min_size=2, max_size=5), st.integers(0, 3))
def test_history_gives_back_exactly_the_values_that_were_stored_as_differences(values, skipped):
    versions = [{"table": [value, "x" * 2000]} for value in values]
    entries = [Entry(seq, 0, [DataChanged(values=data)]) for seq, data in enumerate(versions[1:], 1)]
    stored = [deltas.compacted(entry, before) for entry, before in zip(entries, versions, strict=False)]
    read = deltas.expanded(stored[skipped:], lambda: stored, lambda: versions[0])
    assert exact.dumps(list(read)) == exact.dumps(entries[skipped:])


def edited(site, edits):
    """Gives a request whose large table was changed once at each of its steps, and the table as it ends."""
    graph, rows = Graph(), [{"item": f"{number * 2654435761:x}", "cost": number} for number in range(300)]
    for number in range(edits):
        graph.approval(f"s{number}", "ann", fieldPermissions={"rows": "write"})
    site.publish(graph.line(), settings={"material_fields": []})
    request = site.start({"rows": rows})
    for number in range(edits):
        rows = [*rows[:number], rows[number] | {"cost": -1}, *rows[number + 1 :]]
        site.approve(request, "ann", data={"rows": rows})
    return request, rows


def test_an_edit_stores_the_change_alone_and_history_still_shows_the_whole_field(site):
    request, rows = edited(site, 6)
    stored = [item for item in site.runtime.store.every_item() if request in item.key.pk and "history" in item.key.sk]
    assert max(len(item.body) for item in stored) < 1000
    changes = site.items(f"/v1/instances/{request}/history?limit=3")
    last = [event for event in changes if event["type"] == "data.changed"][-1]
    assert (last["values"], last["previous"]["rows"][5]["cost"]) == ({"rows": rows}, 5)


@pytest.mark.parametrize("signed_whole", [True, False])
@pytest.mark.parametrize("is_archived", [True, False])
def test_evidence_too_large_for_a_reply_is_downloaded_and_verifies(site, monkeypatch, signed_whole, is_archived):
    monkeypatch.setattr(downloads, "REPLY_BYTES", 30_000)
    monkeypatch.setattr(signing, "SIGNED_WHOLE_BYTES", 10**7 if signed_whole else 30_000)
    request, rows = edited(site, 6)
    if is_archived:
        assert site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data
        site.settle()
    reply = site.get(f"/v1/instances/{request}/evidence")
    with Client("http://127.0.0.1", site.token, transport=DirectTransport(site.host)) as client:
        content, page = client.evidence.export(request), client.evidence.page(request)
    evidence = verifying.verify(content)
    assert (reply.status, evidence.request.data) == (303, {"rows": rows})
    assert evidence.signature.over == ("file" if signed_whole else "last-hash")
    assert evidence.history[-1].hash.encode() in page

    cut = exact.loads(content)
    del cut["history"][-1]
    with pytest.raises(verifying.NotVerified, match="signature"):
        verifying.verify(exact.dumps(cut))


def test_a_large_download_is_deleted_after_an_hour(site, monkeypatch, tmp_path):
    monkeypatch.setattr(downloads, "REPLY_BYTES", 10)
    site.publish(one_step())
    link = site.get(f"/v1/instances/{site.start()}/evidence").headers["location"]
    assert httpx.Client(transport=DirectTransport(site.host)).get(link).status_code == 200
    site.pass_minutes(61)
    assert list(tmp_path.glob("blobs/*/*")) == []


def test_a_manager_of_many_definitions_pays_for_a_page_and_not_for_each_definition(site, monkeypatch):
    for number in range(41):
        site.publish(one_step(), f"flow{number}")
        grants = [
            {"right": "START", "subject": "everyone"},
            {"right": "MANAGE", "subject": "user:cat" if number else "user:bob"},
        ]
        assert site.put(f"/v1/workflow-definitions/flow{number}/grants", {"grants": grants}).data
    started = [site.start(definition=f"flow{number}") for number in range(41) if not site.clock.advance(1)]
    queries, query_index = [], site.runtime.table.query_index
    monkeypatch.setattr(site.runtime.table, "query_index", lambda *asked: queries.append(asked) or query_index(*asked))
    assert [each["id"] for each in site.by("cat").items("/v1/instances?view=managed&limit=25")] == started[:0:-1]
    assert len(queries) == 2

    monkeypatch.setattr("signoff_core.services.instances.search.merging._LARGEST_READ", 2)
    assert [each["id"] for each in site.by("cat").items("/v1/instances?view=managed")] == started[:0:-1]
