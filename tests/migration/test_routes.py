import pytest

from tests.cli.running import command_line
from tests.migration.moves import line
from tests.support.graphs import Graph


def migrate(caller, request, version="v2", key=None, **fields):
    return caller.post(f"/v1/instances/{request}/migrate", {"version": version, **fields}, key=key)


def run_job(site, **fields):
    job = site.post("/v1/jobs", {"kind": "migration", "definition": "flow", "version": "v2", **fields}).data["job"]
    site.settle()
    return site.get(f"/v1/jobs/{job['id']}").data, site.items(f"/v1/jobs/{job['id']}/report")


@pytest.fixture
def waiting(site):
    """At A of v1, which v2 calls X."""
    site.publish(line("A:ann", "B:bob"))
    request = site.start()
    site.publish(line("X:ann", "C:cat", X={"title": "Renamed"}), version="v2")
    return request


def test_a_request_moves_once_and_its_inbox_rows_follow(site, waiting):
    task = site.task_id(waiting, "ann")
    first, again = (migrate(site, waiting, key="k", node_map={"A": "X"}).data for _ in range(2))
    assert (first["instance"]["version"], first["moves"]) == ("v2", [{"from_node": "A", "to_node": "X"}])
    assert again == first | {"deduplicated": True}
    rows = site.by("ann").items("/v1/tasks")
    assert [(row["id"], row["node_id"], row["node_title"]) for row in rows] == [(task, "X", "Renamed")]
    (event,) = site.history(waiting, "instance.migrated")
    assert event["version"] == "v2"
    assert site.approve(waiting, "ann", "cat")["status"] == "approved"


def test_a_dry_run_gives_the_same_answers_and_changes_nothing(site, waiting):
    before = site.instance(waiting), site.history(waiting)
    refused = migrate(site, waiting, dry_run=True)
    assert refused.refusal == (409, "STATE_CONFLICT")
    assert refused.error == migrate(site, waiting).error
    assert [problem["code"] for problem in refused.error["details"]["problems"]] == ["NO_COUNTERPART"]
    tried = migrate(site, waiting, node_map={"A": "X"}, dry_run=True).data
    assert (site.instance(waiting), site.history(waiting)) == before
    assert tried == migrate(site, waiting, node_map={"A": "X"}).data | {"dry_run": True}


def test_only_a_manager_moves_a_running_request_to_another_known_version(site, waiting):
    assert [migrate(site.by(user), waiting).status for user in ("stu", "ann", "eve")] == [403, 403, 404]
    assert migrate(site.credential("instances:read"), waiting).status == 403
    assert [migrate(site, waiting, version).status for version in ("v9", "v1")] == [404, 409]
    assert [migrate(site, waiting, node_map=wrong).status for wrong in ({"A": "typo"}, {"typo": "X"})] == [400, 400]
    site.approve(waiting, "ann", "bob")
    assert "has ended" in migrate(site, waiting).error["message"]


HIDES = {"fieldPermissions": {"salary": "hidden"}}


@pytest.mark.parametrize(
    ("new", "node_map", "codes"),
    [
        (line("X:ann", "B:bob", X=HIDES), {"A": "X"}, []),
        (line("B:bob", "C:cat", C=HIDES), {}, []),
        (line("X:ann", "B:bob"), {"A": "X"}, ["HIDDEN_FIELD"]),
        (line("B:bob"), {}, ["HIDDEN_FIELD"]),
        (line("B:ann", "A:bob", B=HIDES), {"A": "B", "B": "A"}, ["HIDDEN_FIELD"]),
    ],
    ids=["renamed", "dropped", "renamed with nothing hidden", "dropped with nothing hidden", "swapped"],
)
def test_a_hidden_field_stays_hidden_from_someone_whose_step_is_renamed_or_dropped(site, new, node_map, codes):
    site.publish(line("A:ann", "B:bob", A=HIDES))
    request = site.start({"salary": 7})
    site.approve(request, "ann")
    site.publish(new, version="v2")
    answer = migrate(site, request, node_map=node_map)
    assert [each["code"] for each in ([] if answer.status == 200 else answer.error["details"]["problems"])] == codes
    seen = {user: site.by(user).get(f"/v1/instances/{request}").data["data"] for user in ("ann", "bob")}
    assert seen == {"ann": {}, "bob": {"salary": 7}}
    (done,) = site.by("ann").items("/v1/tasks?state=done")
    assert site.by("ann").get(f"/v1/tasks/{done['id']}").data["outcome"] == "approved"
    assert site.by("ann").get(f"/v1/instances/{request}/progress").data


def test_a_second_move_does_not_reveal_what_the_first_kept_hidden(site):
    site.publish(line("A:ann", "B:bob", A=HIDES))
    request = site.start({"salary": 7})
    site.approve(request, "ann")
    site.publish(line("X:ann", "B:bob", X=HIDES), version="v2")
    site.publish(line("B:bob", "A:cat"), version="v3")
    assert migrate(site, request, node_map={"A": "X"}).data
    assert migrate(site, request, "v3").error["details"]["problems"][0]["code"] == "HIDDEN_FIELD"


def calling(node_id, child="child"):
    return Graph().node(node_id, "subprocess", definitionId=child).approval("Z", "bob").line()


@pytest.mark.parametrize("started", [True, False], ids=["running", "about to start"])
def test_a_child_is_kept_and_reports_to_the_renamed_step(site, started):
    site.publish(line("A:ann"), name="child")
    site.publish(calling("P"))
    site.publish(calling("Q"), version="v2")
    request = site.start(version="v1")
    if started:
        site.settle()
    (child,) = migrate(site, request, node_map={"P": "Q"}).data["instance"]["children"]
    site.settle()
    site.approve(child, "ann")
    site.settle()
    assert site.open_tasks(request) == ["Z:bob"]


def test_a_child_cannot_be_put_under_a_separation_or_a_call_that_it_did_not_start_with(site):
    for name in ("child", "other"):
        site.publish(line("A:ann"), name=name)
    site.publish(calling("P"))
    request = site.start()
    site.publish(calling("P"), version="excluding", settings={"separation": {"exclude": ["user:ann"]}})
    site.publish(calling("P"), version="distinct", settings={"separation": {"distinct": [["P", "Z"]]}})
    site.publish(calling("P", "other"), version="other")
    problems = [
        migrate(site, request, name).error["details"]["problems"] for name in ("excluding", "distinct", "other")
    ]
    assert [found[0]["code"] for found in problems] == ["SEPARATION", "SEPARATION", "OTHER_KIND"]


def test_a_request_keeps_its_collection(site):
    schema = {"type": "object", "properties": {"amount": {"type": "number"}}}
    assert site.post("/v1/forms", {"name": "order", "schema": schema}).data
    for name, version in (("orders", "v1"), ("later", "v2")):
        assert site.post("/v1/collections", {"name": name, "form": "order"}).data
        site.publish(line("A:ann"), version=version, input_type={"kind": "OBJECT", "collection": name})
    request = site.start({"amount": 1}, version="v1")
    assert migrate(site, request).data
    site.approve(request, "ann")
    assert [len(site.items(f"/v1/collections/{name}/records")) for name in ("orders", "later")] == [1, 0]


def test_a_job_moves_what_it_can_and_reports_the_rest(site, waiting):
    beyond, current = site.start(version="v1"), site.start()
    site.approve(beyond, "ann")
    job, _ = run_job(site, node_map={"A": "X"}, dry_run=True)
    assert (job["counts"], site.instance(waiting)["version"]) == ({"migratable": 1, "refused": 1}, "v1")
    job, report = run_job(site, node_map={"A": "X"}, from_version="v1")
    assert (job["state"], job["counts"]) == ("done", {"migrated": 1, "refused": 1})
    reasons = {finding["instance_id"]: finding["remarks"][0]["outcome"] for finding in report}
    assert reasons == {waiting: "moved", beyond: "NO_COUNTERPART"}
    assert [site.instance(each)["version"] for each in (waiting, beyond, current)] == ["v2", "v1", "v2"]


def test_a_job_leaves_other_versions_alone_and_is_checked_before_it_starts(site, waiting):
    site.publish(line("A:ann"), version="v3")
    assert run_job(site, from_version="v3")[0]["processed"] == 0
    body = {"kind": "migration", "definition": "flow", "version": "v2"}
    assert site.by("stu").post("/v1/jobs", body).status == 403
    wrong = [{"version": "v9"}, {"node_map": {"A": "typo"}}, {"node_map": {"typo": "X"}}, {"from_version": "v2"}]
    assert [site.post("/v1/jobs", body | fields).status for fields in wrong] == [404, 400, 400, 400]


def test_the_command_tries_then_moves_and_prints_why_it_cannot(site, waiting, monkeypatch):
    cli = command_line(site, monkeypatch)
    refused = cli("migrate", waiting, "v2")
    assert (refused.code, "NO_COUNTERPART" in refused.err) == (1, True)
    assert "It can move" in cli("migrate", waiting, "v2", "--map", "A=X", "--dry-run").ok
    assert cli("migrate", waiting, "v2", "--map", "A=X", "--json").json["instance"]["version"] == "v2"
    assert "migrated" in cli("show", waiting).ok
