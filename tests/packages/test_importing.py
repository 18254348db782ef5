import uuid

import pytest

from signoff_core.ports.table import StoreFault
from signoff_core.services.packages.repository import payload_key
from tests.packages.archives import (
    IMPORTS,
    INSPECTIONS,
    apply,
    bring_in,
    design,
    drawing,
    export,
    inspect,
    package,
    race,
    upload,
)
from tests.support.graphs import Graph
from tests.support.refusals import facts

OTHER = package(drawing("bob"), payload={"name": "Other", "description": "New"})
DAY_MINUTES = 24 * 60


def approver(site, key="leave"):
    return design(site, key)["definitionJson"]["nodes"][2]["data"]["assigneeRule"]


def prepared(site, state):
    """An inspection in that conflict state."""
    if state != "none":
        bring_in(site, package())
    inspection = inspect(site, OTHER if state == "id_conflict" else package())
    assert inspection["conflict"]["state"] == state
    return inspection


def audit_entries(site):
    entries = [entry for entry in site.items("/v1/audit") if entry["category"] == "workflow_package"]
    return sorted((entry["action"], entry["resource"] or "", entry["detail"].get("code", "")) for entry in entries)


@pytest.mark.parametrize(
    ("state", "action", "result", "target", "version", "rule"),
    [
        ("none", "create", "created", "leave", 1, "user:ann"),
        ("identical", "keep_existing", "skipped_identical", "leave", 1, "user:ann"),
        ("id_conflict", "keep_existing", "kept_existing", "leave", 1, "user:ann"),
        ("id_conflict", "overwrite", "overwritten", "leave", 2, "user:bob"),
        ("id_conflict", "rename", "renamed", "copy", 1, "user:bob"),
    ],
)
def test_each_allowed_action(site, state, action, result, target, version, rule):
    inspection = prepared(site, state)
    answer = apply(site, inspection, action, " copy " if action == "rename" else "", confirm=action == "overwrite")
    applied = answer.json["import"]
    assert (answer.status, applied["status"], applied["result"]) == (201, "succeeded", result)
    assert (applied["source_workflow_id"], applied["target_workflow_id"]) == ("leave", target)
    assert (applied["workflow"]["version"], approver(site, target)) == (version, rule)
    assert design(site, target)["version"] == 0, "an import writes a draft, never a version"
    assert site.get(f"{IMPORTS}/{applied['id']}").json == answer.json
    assert site.get(f"{INSPECTIONS}/{inspection['id']}").json["inspection"]["status"] == "consumed"


@pytest.mark.parametrize(
    ("state", "actions"),
    [
        ("none", ["keep_existing", "overwrite", "rename"]),
        ("identical", ["create", "overwrite", "rename"]),
        ("id_conflict", ["create"]),
    ],
)
def test_every_other_action_is_a_conflict(site, state, actions):
    inspection = prepared(site, state)
    for action in actions:
        answer = apply(site, inspection, action, "copy" if action == "rename" else "", confirm=True)
        assert answer.refusal == (409, "WFPKG_ID_CONFLICT")
        assert facts(answer.error["details"]) == {"workflow_id": "leave"}


@pytest.mark.parametrize(
    ("options", "status", "code"),
    [
        ({"action": "overwrite", "confirm": True, "key": "not-a-uuid"}, 400, "IDEMPOTENCY_KEY_REQUIRED"),
        ({"action": "overwrite"}, 409, "OVERWRITE_CONFIRMATION_REQUIRED"),
        ({"action": "merge"}, 422, "INVALID_ACTION"),
        ({"action": "keep_existing", "new_id": "copy"}, 422, "INVALID_ACTION"),
        *(({"action": "rename", "new_id": bad}, 422, "INVALID_RENAME_ID") for bad in (" ", "a\0b", "a/b", "x" * 129)),
        ({"action": "rename", "new_id": "leave"}, 422, "INVALID_RENAME_ID"),
    ],
)
def test_a_refused_import_changes_nothing_and_leaves_the_inspection_ready(site, options, status, code):
    inspection = prepared(site, "id_conflict")
    assert apply(site, inspection, **options).refusal == (status, f"WFPKG_{code}")
    assert approver(site) == "user:ann"
    assert apply(site, inspection, "rename", "假" * 128).status == 201


def test_the_idempotency_key_is_required(site):
    answer = site.post(IMPORTS, {}, headers={"Idempotency-Key": None})
    assert answer.refusal == (400, "WFPKG_IDEMPOTENCY_KEY_REQUIRED")


def test_a_replay_gives_the_first_result_whatever_has_happened_since(site):
    inspection, key = prepared(site, "none"), str(uuid.uuid4())
    first = apply(site, inspection, key=key)
    bring_in(site, OTHER, "overwrite", confirm=True)
    site.pass_minutes(2 * DAY_MINUTES)
    again = apply(site, inspection, key=key)
    assert (again.status, again.json) == (200, first.json)
    assert apply(site, inspection, "keep_existing", key=key).refusal == (409, "WFPKG_IDEMPOTENCY_KEY_REUSED")


def test_an_inspection_is_applied_once(site):
    inspection = prepared(site, "none")
    assert apply(site, inspection).status == 201
    assert apply(site, inspection).refusal == (409, "WFPKG_INSPECTION_CONSUMED")


def test_inspections_imports_and_keys_belong_to_whoever_made_them(site):
    rival, key = site.credential("workflow:write"), str(uuid.uuid4())
    inspection = prepared(site, "none")
    missing = (404, "WFPKG_INSPECTION_NOT_FOUND")
    for stranger in (rival, site.neighbour()):
        assert stranger.get(f"{INSPECTIONS}/{inspection['id']}").refusal == missing
        assert apply(stranger, inspection).refusal == missing
    applied = apply(site, inspection, key=key).json["import"]
    assert rival.get(f"{IMPORTS}/{applied['id']}").refusal == missing
    assert apply(rival, inspect(rival, package()), "keep_existing", key=key).status == 201


def test_an_inspection_expires_after_half_an_hour_and_is_gone_a_day_later(site):
    inspection = prepared(site, "none")
    address = f"{INSPECTIONS}/{inspection['id']}"
    site.pass_minutes(29)
    assert site.get(address).json["inspection"] == inspection
    site.pass_minutes(1)
    assert site.get(address).refusal == apply(site, inspection).refusal == (409, "WFPKG_INSPECTION_EXPIRED")
    payload = payload_key(site.namespace, inspection["id"])
    assert site.runtime.blobs.get(payload)
    site.pass_minutes(DAY_MINUTES)
    assert site.get(address).refusal == (404, "WFPKG_INSPECTION_NOT_FOUND")
    assert site.runtime.blobs.get(payload) is None


def test_an_imports_result_is_kept_for_ninety_days(site):
    address = f"{IMPORTS}/{bring_in(site, package())['id']}"
    site.pass_minutes(90 * DAY_MINUTES - 1)
    assert site.get(address).status == 200
    site.pass_minutes(1)
    assert site.get(address).status == 404


@pytest.mark.parametrize(
    ("state", "change"),
    [
        ("none", lambda site: bring_in(site, OTHER)),
        ("id_conflict", lambda site: site.put("/workflow-definitions/leave", {"definitionJson": drawing("cat")})),
        ("id_conflict", lambda site: site.post("/workflow-definitions/leave/disable")),
        ("id_conflict", lambda site: site.delete("/workflow-definitions/leave")),
        ("id_conflict", lambda site: (site.delete("/workflow-definitions/leave"), bring_in(site, package()))),
    ],
)
def test_a_change_after_the_inspection_stops_the_import(site, state, change):
    inspection = prepared(site, state)
    change(site)
    action = "create" if state == "none" else "overwrite"
    assert apply(site, inspection, action, confirm=True).refusal == (409, "WFPKG_CONFLICT_CHANGED")


@pytest.mark.parametrize("action", ["overwrite", "keep_existing"])
def test_a_change_just_before_the_commit_stops_it_too(site, monkeypatch, action):
    inspection, table = prepared(site, "id_conflict"), site.runtime.table

    def save_first(writes):
        monkeypatch.undo()
        assert site.put("/workflow-definitions/leave", {"definitionJson": drawing("cat")}).data
        table.transact(writes)

    monkeypatch.setattr(table, "transact", save_first)
    assert apply(site, inspection, action, confirm=True).refusal == (409, "WFPKG_CONFLICT_CHANGED")
    assert approver(site) == "user:cat"


def test_a_failed_transaction_changes_nothing(site, monkeypatch):
    inspection = prepared(site, "id_conflict")

    def fail(writes):
        raise StoreFault

    with monkeypatch.context() as patched:
        patched.setattr(site.runtime.table, "transact", fail)
        patched.setattr("signoff_core.services.common.runner._PATIENCE_SECONDS", 0)
        assert apply(site, inspection, "overwrite", confirm=True).refusal == (500, "WFPKG_IMPORT_FAILED")
        assert site.get("/api/workflows/leave/package").refusal == (500, "WFPKG_EXPORT_FAILED")
    assert approver(site) == "user:ann"
    assert apply(site, inspection, "overwrite", confirm=True).status == 201


def test_imports_racing_on_one_inspection_have_one_winner(site):
    rivals = [{"action": "overwrite", "confirm": True}, *({"action": "rename", "new_id": f"c{n}"} for n in range(5))]
    winner, *losers = race(site, prepared(site, "id_conflict"), rivals)
    assert winner.status == 201
    assert {loser.refusal for loser in losers} == {(409, "WFPKG_INSPECTION_CONSUMED")}
    renamed = winner.json["import"]["result"] == "renamed"
    assert (site.get("/workflow-definitions").data["total"], approver(site)) == (
        (2, "user:ann") if renamed else (1, "user:bob")
    )


def test_one_import_sent_several_times_at_once_happens_once(site):
    answers = race(site, prepared(site, "none"), [{"key": str(uuid.uuid4())}] * 4)
    assert [answer.status for answer in answers] == [200, 200, 200, 201]
    assert len({answer.content for answer in answers}) == 1


def test_an_overwrite_reopens_the_draft_and_leaves_the_version_running(site):
    site.publish(Graph().approval("A", "ann").line(), "leave")
    bring_in(site, OTHER, "overwrite", confirm=True)
    assert [design(site)[key] for key in ("name", "description", "status", "version")] == ["Other", "New", 0, 1]
    assert site.open_tasks(site.start(definition="leave")) == ["A:ann"]


def test_identical_ignores_the_revision_and_survives_publishing(site):
    bring_in(site, package())
    assert site.post("/workflow-definitions/leave/publish").data
    assert inspect(site, package(payload={"version": 99}))["conflict"]["state"] == "identical"
    assert inspect(site, package(payload={"enabled": False}))["conflict"]["state"] == "id_conflict"


def test_an_inspection_warns_of_what_is_missing_here_and_of_publish_problems(site):
    graph = Graph().approval("A", "nobody").approval("B", "role:nothing").node("W", "task", queue="erp")
    graph.node("S", "subprocess", definitionId="child").line().node("lost", "end")
    warnings = inspect(site, package(graph.drawing()))["warnings"]
    assert {warning["node_id"] for warning in warnings} == {"A", "B", "W", "S", "lost"}
    assert site.get("/workflow-definitions").data["total"] == 0


def test_reading_exports_and_writing_imports(site):
    bring_in(site, package())
    reader, writer = site.credential("workflow:read"), site.credential("workflow:write")
    assert [caller.get("/api/workflows/leave/package").status for caller in (reader, writer)] == [200, 403]
    assert [upload(caller, package()).status for caller in (reader, writer)] == [403, 201]


def test_a_person_needs_a_grant_to_overwrite(site):
    bring_in(site, package())
    site.hire([{"id": "ann", "name": "Ann", "permissions": ["workflows:definitions:publish"]}], [])
    inspection = inspect(site.by("ann"), OTHER)
    assert apply(site.by("ann"), inspection, "overwrite", confirm=True).status == 403
    assert approver(site) == "user:ann"


def test_successes_and_failures_are_audited(site):
    upload(site, b"junk")
    inspection = prepared(site, "none")
    apply(site, inspection, "keep_existing")
    apply(site, inspection)
    site.get("/api/workflows/leave/package")
    assert audit_entries(site) == [
        ("export", "workflow/leave", ""),
        ("import", f"inspection/{inspection['id']}", "WFPKG_ID_CONFLICT"),
        ("import", "workflow/leave", ""),
        ("inspect", "", "WFPKG_INVALID_ARCHIVE"),
        ("inspect", f"inspection/{inspection['id']}", ""),
    ]


def test_importing_under_another_key_keeps_who_may_start(site):
    inspection = prepared(site, "id_conflict")
    grants = [{"right": "START", "subject": "dept:finance", "effect": "allow"}]
    assert site.put("/v1/workflow-definitions/leave/grants", {"grants": grants}).data
    assert apply(site, inspection, "rename", "twin").status == 201
    assert site.get("/v1/workflow-definitions/twin/grants").data["grants"] == grants


def test_an_import_under_another_key_has_its_own_name_and_forms(site):
    def schema(field):
        return {"type": "object", "properties": {field: {"type": "string"}}}

    def install(target, field):
        for name in ("leave", "review", "leave-2"):
            assert target.post("/v1/forms", {"name": name, "schema": schema(f"{field}_{name[-1]}")}).data
        specification = Graph().approval("A", "ann", formDefinitionId="review").line().specification()
        target.publish(specification | {"input_type": {"kind": "OBJECT", "form": "leave"}}, "leave")

    elsewhere = site.neighbour().hire()
    install(site, "ours")
    install(elsewhere, "theirs")
    ours = site.items("/v1/forms")
    bring_in(site, export(elsewhere), "rename", new_id="leave-2")
    published = site.post("/workflow-definitions/leave-2/publish").data

    assert (published["name"], published["warnings"]) == ("leave (leave-2)", [])
    assert [site.get(f"/v1/forms/{form['name']}").data["etag"] for form in ours] == [form["etag"] for form in ours]
    assert site.get(f"/v1/forms/{published['formDefinitionId']}").data["schema"] == schema("theirs_e")
    assert published["definitionJson"]["nodes"][2]["data"]["formDefinitionId"] == "leave-2-review"
