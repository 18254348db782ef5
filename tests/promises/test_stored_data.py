"""What any release stored or exported, today's code reads, and carries to its end."""

from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import pytest

from signoff_core.engine.history import replay
from signoff_core.evidence.verifying import verify
from signoff_core.model.errors import SignoffError
from signoff_core.services.instances import repository as instances
from signoff_core.store.session import Session
from tests.api import transfers
from tests.authority.company import try_start
from tests.jobs.driving import restart
from tests.promises.record import record
from tests.promises.stored import RELEASES, unpack
from tests.promises.waits import ATTACHED, DATA, INVOICE

ROUNDS = 8
MOVES = ("resubmit", "approve", "resolve")


@pytest.fixture(
    scope="module", params=[*sorted(RELEASES.iterdir()), None], ids=lambda each: each.name if each else "today"
)
def release(request, tmp_path_factory):
    """Today's code is recorded too, so that the recorder works when the next release needs it."""
    if request.param:
        return request.param
    folder = tmp_path_factory.mktemp("today")
    record(folder / "release", folder / "data")
    return folder / "release"


@pytest.fixture
def old(release, tmp_path):
    site, notes = unpack(release / "data.zip", tmp_path)
    with transfers.offline() as sent:
        yield SimpleNamespace(site=site, sent=sent, **notes)
    site.host.close()


def known_to(earlier, reply):
    """The reply without the fields that were added since."""
    if isinstance(earlier, dict) and isinstance(reply, dict):
        return {name: known_to(earlier[name], value) for name, value in reply.items() if name in earlier}
    if isinstance(earlier, list) and isinstance(reply, list) and len(earlier) == len(reply):
        return list(map(known_to, earlier, reply))
    return reply


def do_what_is_open(site, request):
    for listed in request["tasks"]:
        person, path = site.by(listed["assignee"]), f"/v1/tasks/{listed['id']}"
        offered = person.get(path).data["actions"]
        if action := next((each for each in MOVES if each in offered), None):
            assert person.post(f"{path}/{action}", {}).data
    for incident in request["incidents"]:
        assert site.post(f"/v1/incidents/{incident['id']}/assign", {"users": ["ann"]}).data


def complete(site, work):
    assert site.post(f"/v1/work/{work['id']}/complete", {"lease_token": work["lease_token"], "output": 1}).data


def finish_everything(site):
    for _ in range(ROUNDS):
        site.pass_minutes(60)
        for queue in site.items("/v1/queues"):
            while work := site.post(f"/v1/queues/{queue['name']}/lease").data["work"]:
                complete(site, work)
        for request in site.items("/v1/instances?status=running"):
            do_what_is_open(site, request)


def assert_histories_give_the_states(site):
    requests = site.items("/v1/instances")
    assert len(requests) > 30
    for request in (each["id"] for each in requests):
        session = Session(site.runtime, site.namespace)
        stored = instances.load(session, request)
        replayed = replay(instances.entries(session, request), instances.load_input(session, request))
        # This also unpacks the visits of a long request, so that the states can be compared whole.
        assert replayed.state.visits == stored.state.visits
        assert (replayed.state, replayed.data) == (stored.state, stored.data)


def test_everything_reads_as_it_did(old):
    assert old.replies
    for user, path, earlier in old.replies:
        assert known_to(earlier, old.site.by(user).get(path).data) == earlier, path


def test_each_history_replays_to_its_stored_state(old):
    assert_histories_give_the_states(old.site)


def test_every_paused_request_and_job_can_be_finished(old):
    site, job = old.site, f"/v1/jobs/{old.job}"
    paused = {name: request for name, request in old.requests.items() if name not in ("archived", "finished")}
    assert {site.instance(request)["status"] for request in paused.values()} == {"running"}
    assert site.get(job).data["state"] == "running"
    complete(site, old.lease)
    restart(site)
    assert (site.get(job).data["state"], site.get(job).data["counts"]) == ("done", {"migrated": 3})

    finish_everything(site)
    assert {name: site.instance(each)["status"] for name, each in paused.items()} == dict.fromkeys(paused, "approved")
    assert site.items("/v1/instances?status=running") == []
    assert [user["id"] for user in site.items("/v1/users?active=true") if site.by(user["id"]).items("/v1/tasks")] == []
    assert {event.instance_id for event in old.sent} >= set(paused.values())
    assert [each["process_status"] for each in site.items("/v1/collections/orders/records")] == [2]
    assert_histories_give_the_states(site)


def test_a_budget_and_a_unique_value_are_still_held(old):
    if "budget" not in old.requests:
        pytest.skip("this release had neither")
    budget, unique = (try_start(old.site, INVOICE, definition=name) for name in ("budget", "unique"))
    assert (budget.status, budget.error["message"], unique.status) == (400, "Over budget", 409)


def test_a_receipt_still_answers_for_its_key(old):
    again = old.site.by("stu").post("/v1/instances", old.receipt, key="first").data
    assert (again["deduplicated"], again["instance"]["id"]) == (True, old.requests["receipt"])


def test_an_archived_request_is_restored_with_its_attachment(old):
    site, path = old.site, f"/v1/instances/{old.requests['archived']}"
    assert site.get(path).error["details"]["archived"]
    restored = site.post(f"{path}/restore").data["instance"]
    assert (restored["status"], restored["data"]["amount"]) == ("approved", 11)
    (attachment,) = site.items(f"{path}/attachments")
    link = site.get(f"{path}/attachments/{attachment['id']}").data["url"]
    assert site.get(urlsplit(link).path).content == ATTACHED


def test_the_package_imports_publishes_and_runs(release, old):
    site = old.site.neighbour().hire()
    inspection = transfers.inspect(site, (release / "workflow.csapkg.zip").read_bytes())
    assert transfers.apply(site, inspection["id"], "create")["result"] == "created"
    assert site.post("/workflow-definitions/voided/publish").data
    published = site.get("/v1/workflow-definitions/voided/versions/1").data
    assert published["content_digest"] == old.packaged["content_digest"]
    assert site.approve(site.start(DATA, "voided"), "ann", "bob")["status"] == "approved"


def test_the_evidence_verifies_unless_it_is_altered(release, old):
    evidence = (release / "evidence.json").read_bytes()
    assert verify(evidence, old.fingerprint)
    assert verify(old.site.get(f"/v1/instances/{old.requests['finished']}/evidence").content, old.fingerprint)
    with pytest.raises(SignoffError):
        verify(evidence.replace(b"Less", b"More"), old.fingerprint)


def test_what_was_stored_or_archived_becomes_searchable_with_nobody_asking(release, old):
    indexing = ["done"] if release.name == "0.1.0" else []
    site, archived = old.site, old.requests["archived"]
    definition = site.get(f"/v1/instances/{old.requests['finished']}").data["definition"]
    before = site.get(f"/v1/insight/{definition}").data["outcomes"]
    restart(site)
    assert [job["state"] for job in site.items("/v1/jobs") if job["kind"] == "index"] == indexing
    requests = site.items("/v1/instances?archived=true")
    assert archived in [each["id"] for each in requests if each["archived"]]
    for request in requests:
        for text in (request["number"], request["title"]):
            assert request["id"] in [each["id"] for each in site.items(f"/v1/instances?archived=true&q={quote(text)}")]
    approver = site.items(f"/v1/instances/{archived}/history?archived=true")
    approver = next(event["actor"] for event in approver if event["type"] == "task.approved")
    assert archived in [each["id"] for each in site.items(f"/v1/instances?archived=true&participant={approver}")]
    restart(site)
    assert len([job for job in site.items("/v1/jobs") if job["kind"] == "index"]) == len(indexing)
    after = site.get(f"/v1/insight/{definition}").data
    assert after["outcomes"]["approved"] == before["approved"] > 0
    assert sum(week["outcomes"]["approved"] for week in after["weeks"]) == before["approved"]
