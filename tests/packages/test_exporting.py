import json
from decimal import Decimal

import pytest

from signoff_core.model import exact
from tests.packages.archives import PATH, bring_in, design, drawing, export, inspect, package, sha, unzipped
from tests.support.graphs import Graph

FORM = {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number"}}}
NO_GRAPH = {
    "schema_version": 1,
    "input_type": {"kind": "STRING"},
    "body": {"output_type": {"kind": "STRING"}, "output": {"kind": "REFERENCE", "reference": {"source": "input"}}},
}


def payload(archive):
    return json.loads(unzipped(archive)[PATH])


def graph_of(archive):
    return exact.loads(payload(archive)["graph_json"])


def republished(target, archive, key="leave"):
    """The version that a package publishes as."""
    bring_in(target, archive)
    assert target.post(f"/workflow-definitions/{key}/publish").data
    return target.get(f"/v1/workflow-definitions/{key}/versions/1").data


def test_exporting_twice_gives_the_same_bytes_kept_under_their_hash(site):
    site.publish(Graph().approval("A", "ann").line(), "leave")
    first = site.get("/api/workflows/leave/package")
    site.pass_minutes(5)
    assert export(site) == export(site, design(site)["id"]) == first.content
    headers = {name.lower(): value for name, value in first.headers.items()}
    assert headers["x-workflow-package-sha256"] == f"sha256:{sha(first.content)}" == headers["etag"].strip('"')
    assert headers["content-disposition"] == 'attachment; filename="leave.csapkg.zip"'
    assert headers["content-type"] == "application/zip"
    assert site.runtime.blobs.get(f"{site.namespace}/packages/{sha(first.content)}.csapkg.zip") == first.content


def test_an_archive_is_deleted_ninety_days_after_it_was_last_exported(site):
    bring_in(site, package())
    key, day = f"{site.namespace}/packages/{sha(export(site))}.csapkg.zip", 24 * 60
    site.pass_minutes(10 * day)
    archive = export(site)
    site.pass_minutes(90 * day)
    assert site.runtime.blobs.get(key) == archive
    site.pass_minutes(day)
    assert site.runtime.blobs.get(key) is None


def test_export_takes_the_draft_else_the_latest_version_or_the_one_asked_for(site):
    for version, user in (("v1", "ann"), ("v2", "bob")):
        site.publish(Graph().approval("A", user).line(), "leave", version)
    assert graph_of(export(site))["nodes"] == drawing("bob")["nodes"]
    site.post("/workflow-definitions/leave/draft")
    assert site.put("/workflow-definitions/leave", {"definitionJson": drawing("cat")}).data
    assert graph_of(export(site))["nodes"] == drawing("cat")["nodes"]
    assert graph_of(export(site, query="?version=v1"))["nodes"] == drawing("ann")["nodes"]
    for address in ("leave/package?version=v3", "other/package"):
        assert site.get(f"/api/workflows/{address}").refusal == (404, "WFPKG_WORKFLOW_NOT_FOUND")


def test_the_sample_from_go_imports_and_exports_with_nothing_added(site, samples):
    archive = (samples / "empty-graph.csapkg.zip").read_bytes()
    described = inspect(site, archive)["workflow"]
    assert bring_in(site, archive)["workflow"]["content_hash"] == described["content_hash"]
    assert unzipped(export(site))[PATH] == unzipped(archive)[PATH]


def test_a_credential_cannot_export_its_way_round_its_queue_scope(site):
    assert site.post("/v1/queues", {"name": "erp"}).data
    site.publish(Graph().node("W", "task", queue="erp").line(), "leave")
    scoped = site.credential("workflow:read", queues=[])
    assert [scoped.get(f"/api/workflows/leave/package{query}").status for query in ("", "?version=v1")] == [404, 404]


def test_a_disabled_definition_travels_as_one(site):
    bring_in(site, package(payload={"enabled": False}))
    assert (design(site)["status"], payload(export(site))["enabled"]) == (2, False)


@pytest.mark.parametrize(
    "specification",
    [
        NO_GRAPH,
        Graph().approval("A", "ann", title="R&D <b>", timeoutMinutes=Decimal("1.50")).line().specification(),
        Graph().line().specification(schema=FORM, settings={}, timeout_ms=Decimal("1E+6"), failure_policy="REVIEW"),
    ],
)
def test_a_round_trip_publishes_with_the_same_digest(site, specification):
    published = site.publish(specification, "leave")
    assert republished(site.neighbour(), export(site))["content_digest"] == published["content_digest"]
    assert inspect(site, export(site))["conflict"]["state"] == "identical"


def test_forms_travel_inside_the_draft_until_it_is_published(site):
    assert site.post("/v1/forms", {"name": "claim", "schema": FORM}).data
    specification = Graph().approval("A", "ann").line().specification()
    published = site.publish(specification | {"input_type": {"kind": "OBJECT", "form": "claim"}}, "leave")
    target, archive = site.neighbour().hire(), export(site)
    assert graph_of(archive)["config"]["forms"] == {"claim": FORM}
    bring_in(target, archive)
    assert target.get("/v1/forms/claim").status == 404
    assert target.post("/workflow-definitions/leave/publish").data
    assert target.get("/v1/workflow-definitions/leave/versions/1").data["content_digest"] == published["content_digest"]
    assert target.by("stu").post("/v1/instances", {"definition": "leave", "input": {}}).status == 400
