"""The designer's routes and a definition's life cycle."""

from decimal import Decimal
from urllib.parse import quote

import pytest

from signoff_core.model import exact
from tests.definitions.helpers import DESIGNS, ECHO, V1, at_once, audited, create, draw, fields, one_step, problems
from tests.support.graphs import Graph

FLOW = f"{DESIGNS}/flow"
EMPTY = {"nodes": [], "edges": []}


def state(answer):
    return answer.data["status"], answer.data["version"]


def test_a_new_definition_is_an_empty_draft_in_the_designers_envelope(site):
    answer = site.post(DESIGNS, {"name": "请假", "code": "请假 流程", "formDefinitionId": None, "description": None})
    assert (answer.json["code"], answer.json["message"], state(answer)) == (0, "ok", (0, 0))
    assert (answer.data["definitionJson"], answer.data["createdAt"]) == (EMPTY, site.clock())
    assert site.get(f"{DESIGNS}/{quote('请假 流程')}").data == site.get(f"{DESIGNS}/{answer.data['id']}").data
    seen = site.get(f"{V1}/{answer.data['id']}").data
    assert (seen["name"], seen["title"], seen["revision"]) == ("请假 流程", "请假", "1")


@pytest.mark.parametrize("change", [{"code": "a/b"}, {"code": ".."}, {"code": "a\t"}, {"name": " "}, {"extra": 1}])
def test_an_error_carries_its_status_as_its_code(site, change):
    assert site.post(DESIGNS, {"name": "A", "code": "a", **change}).refusal == (400, 400)


def test_an_id_wins_over_a_key(site):
    first = draw(site)
    draw(site, code=first["id"])
    assert site.get(f"{DESIGNS}/{first['id']}").data["code"] == "flow"


@pytest.mark.parametrize("as_text", [False, True])
def test_cells_come_back_as_nodes_and_edges_with_every_key(site, as_text):
    graph = one_step()
    graph.nodes[0] |= {"x": Decimal("0.10"), "attrs": {"body": {"fill": "#fff"}}, "zIndex": 2**70}
    cells = {"cells": [*graph.edges, *graph.nodes]}
    draw(site)
    site.put(FLOW, {"name": "Flow", "definitionJson": exact.dumps(cells).decode() if as_text else cells})
    assert site.get(FLOW).data["definitionJson"] == graph.drawing()
    assert b'"x":0.10' in site.post(f"{FLOW}/publish").content


def test_what_x6_writes_publishes_unchanged(site, samples):
    draw(site, definitionJson=(samples / "x6-tojson.json").read_text(encoding="utf-8"))
    assert state(site.post(f"{FLOW}/publish")) == (1, 1)


@pytest.mark.parametrize("graph", ["{", "[]", {"nodes": 3}, {"nodes": [1]}, {"boxes": []}, None, [], '{"a":1,"a":1}'])
def test_what_is_not_a_graph_is_not_saved(site, graph):
    before = draw(site, one_step())
    assert site.put(FLOW, {"name": "Other", "definitionJson": graph}).status == 400
    assert site.get(FLOW).data == before


def test_a_broken_draft_saves_but_does_not_publish(site):
    graph = one_step().node("odd", "robot").edge("A", "nowhere").node("work", "task", queue="none")
    draw(site, graph)
    found = {code for code, _ in problems(site.post(f"{FLOW}/publish"))}
    assert found >= {"UNKNOWN_SHAPE", "DANGLING_EDGE", "UNKNOWN_QUEUE"}
    assert state(site.get(FLOW)) == (0, 0)


def test_an_unknown_option_stops_publishing_by_name(site):
    draw(site, one_step(), options={"timeout": 5})
    refused = site.post(f"{FLOW}/publish")
    assert problems(refused) == [("INVALID_SPECIFICATION", None)]
    assert "timeout" in refused.json["message"]


def test_options_are_the_rest_of_the_specification(site):
    output = {"output_type": {"kind": "OBJECT"}, "output": {"kind": "REFERENCE", "reference": {"source": "data"}}}
    draw(site, one_step(), options={"failure_policy": "FAIL", **output})
    options = site.put(FLOW, {"name": "Renamed"}).data["options"]
    assert options == {"failure_policy": "FAIL", "body": output}
    assert site.put(FLOW, {"options": options}).data["options"] == options
    site.post(f"{FLOW}/publish")
    expected = one_step().specification(failure_policy="FAIL", body=output)
    assert site.get(f"{V1}/flow/versions/1").data["specification"] == expected


def test_form_definition_id_is_the_input_form(site):
    assert draw(site, formDefinitionId="leave")["options"] == {"input_type": {"kind": "OBJECT", "form": "leave"}}
    assert site.put(FLOW, {"options": {"timeout_ms": 5}}).data["formDefinitionId"] == "leave"
    assert site.put(FLOW, {"formDefinitionId": None}).data["options"]["input_type"] == {"kind": "OBJECT"}
    stated = {"input_type": {"kind": "OBJECT", "form": "trip"}}
    assert site.put(FLOW, {"options": stated, "formDefinitionId": None}).data["formDefinitionId"] == "trip"
    inline = {"input_type": {"kind": "OBJECT", "schema": fields(a="string")}}
    assert site.put(FLOW, {"options": inline}).data["formDefinitionId"] is None


def test_only_a_draft_is_saved_or_published(site):
    draw(site, one_step())
    assert state(site.post(f"{FLOW}/publish")) == (1, 1)
    assert site.put(FLOW, {"definitionJson": EMPTY}).refusal == site.post(f"{FLOW}/publish").refusal == (409, 409)
    assert state(site.post(f"{FLOW}/draft")) == (0, 1)
    assert state(site.post(f"{FLOW}/disable")) == (2, 1)
    assert site.put(FLOW, {"definitionJson": EMPTY}).refusal == site.post(f"{FLOW}/publish").refusal == (409, 409)
    assert state(site.post(f"{FLOW}/enable")) == (0, 1)
    assert state(site.post(f"{FLOW}/publish")) == (1, 2)


def test_the_published_version_runs_while_a_draft_is_open_and_requests_keep_theirs(site):
    draw(site, Graph().approval("A", "ann").approval("B", "bob").line())
    site.post(f"{FLOW}/publish")
    site.post(f"{FLOW}/draft")
    site.put(FLOW, {"definitionJson": one_step("cat").drawing()})
    during = site.start()
    site.post(f"{FLOW}/publish")
    site.approve(during, "ann")
    assert (site.open_tasks(during), site.open_tasks(site.start())) == (["B:bob"], ["A:cat"])


def test_a_specification_without_a_graph_runs(site):
    site.publish(ECHO)
    instance = site.instance(site.start("hello"))
    assert (instance["status"], instance["output"]) == ("approved", "hello")
    assert site.get(FLOW).data["definitionJson"] == EMPTY


def test_publishing_takes_the_next_unused_integer(site):
    for version in ("1", "3", "beta"):
        site.publish(one_step(), version=version)
    names = [site.post(f"{FLOW}/draft").data and site.post(f"{FLOW}/publish").data["latestVersion"] for _ in range(2)]
    assert (names, site.get(FLOW).data["version"], site.get(f"{V1}/flow").data["revision"]) == (["2", "4"], 5, "6")


def test_publishing_under_v1_keeps_somebodys_draft(site):
    draw(site, one_step("bob"))
    draw(site, code="untouched")
    site.publish(one_step("ann"))
    site.publish(one_step("ann"), "untouched")
    assert site.get(FLOW).data["definitionJson"] == one_step("bob").drawing()
    assert (state(site.get(FLOW)), state(site.get(f"{DESIGNS}/untouched"))) == ((0, 1), (1, 1))


def test_a_draft_starts_from_any_version_and_can_be_discarded(site):
    site.publish(one_step("ann"))
    site.publish(one_step("bob"), version="v2")
    assert site.post(f"{FLOW}/draft", {"version": "v1"}).data["definitionJson"] == one_step("ann").drawing()
    assert site.post(f"{FLOW}/draft").data["definitionJson"] == one_step("ann").drawing()
    assert site.post(f"{FLOW}/draft", {"version": "v2"}).status == 409
    back = site.delete(f"{FLOW}/draft")
    assert (state(back), back.data["definitionJson"]) == ((1, 2), one_step("bob").drawing())


def test_a_stale_if_match_is_409_and_changes_nothing(site):
    draw(site, one_step())
    seen = {"If-Match": site.get(FLOW).headers["etag"]}
    saved = site.put(FLOW, {"name": "Mine"}, headers=seen)
    assert site.put(FLOW, {"name": "Theirs"}, headers=seen).status == 409
    assert site.post(f"{FLOW}/publish", headers=seen).status == site.delete(FLOW, headers=seen).status == 409
    assert site.get(FLOW).data == saved.data
    assert site.post(f"{FLOW}/publish", headers={"If-Match": "W/" + saved.headers["etag"]}).status == 200


def test_of_racing_saves_with_one_etag_one_wins(site):
    seen = {"If-Match": draw(site)["etag"]}
    answers = at_once(6, lambda n: site.put(FLOW, {"name": f"By {n}"}, headers=seen))
    assert [answer.data["name"] for answer in answers if answer.status != 409] == [site.get(FLOW).data["name"]]


def test_a_double_click_publishes_once(site):
    draw(site, one_step())
    assert {state(answer) for answer in at_once(4, lambda _: site.post(f"{FLOW}/publish", key="k"))} == {(1, 1)}
    assert len(audited(site, "publish")) == 1


def test_a_copy_is_a_new_draft(site):
    site.publish(one_step(), failure_policy="FAIL")
    copies = [site.post(f"{FLOW}/copy", body) for body in ({}, {}, {"code": "mine", "name": "Mine"})]
    assert [copy.data["code"] for copy in copies] == ["flow-copy", "flow-copy-2", "mine"]
    assert {state(copy) for copy in copies} == {(0, 0)}
    assert copies[0].data["definitionJson"] == one_step().drawing()
    assert copies[0].data["options"]["failure_policy"] == "FAIL"
    assert site.post(f"{FLOW}/copy", {"code": "mine"}).status == 409


def test_a_disabled_definition_does_not_start_but_its_requests_go_on(site):
    site.publish(one_step())
    running = site.start()
    site.post(f"{FLOW}/disable")
    assert site.by("stu").post("/v1/instances", {"definition": "flow", "input": {}}).status == 409
    assert site.approve(running, "ann")["status"] == "approved"
    assert state(site.post(f"{FLOW}/enable")) == (1, 1)


def test_deleting_frees_the_key_and_the_place(small_site):
    ids = [draw(small_site, one_step(), code)["id"] for code in ("flow", "b", "c")]
    small_site.post(f"{DESIGNS}/b/publish")
    assert [small_site.delete(f"{DESIGNS}/{code}").data for code in ("flow", "b")] == [{}, {}]
    assert {small_site.get(f"{DESIGNS}/{ref}").status for ref in ("flow", "b", *ids[:2])} == {404}
    assert {create(small_site, name)["id"] for name in ("flow", "b")}.isdisjoint(ids)
    assert small_site.post(V1, {"name": "d"}).status == 409


def test_a_deleted_definition_keeps_its_versions_and_requests(site):
    version = site.publish(one_step())
    running, definition_id = site.start(), version["definition_id"]
    site.delete(FLOW)
    assert site.items(V1) == site.get(DESIGNS).data["items"] == []
    assert site.by("stu").post("/v1/instances", {"definition": definition_id, "input": {}}).status == 404
    assert site.get(f"{V1}/{definition_id}/versions/v1").data == version
    assert site.approve(running, "ann")["status"] == "approved"


def test_the_list_pages_and_filters(site):
    site.post("/v1/categories", {"name": "hr"})
    for code in ("leave", "trip", "expense"):
        site.clock.advance(1)
        draw(site, one_step(), code, category="hr" if code == "leave" else None)
    site.post(f"{DESIGNS}/trip/publish")

    def listed(query):
        page = site.get(f"{DESIGNS}?{query}").data
        assert all("definitionJson" not in item for item in page["items"])
        return [item["code"] for item in page["items"]], page["total"]

    assert (listed("pageSize=2"), listed("pageSize=2&page=2")) == ((["expense", "trip"], 3), (["leave"], 3))
    assert (listed("status=0"), listed("status=1&keyword=")) == ((["expense", "leave"], 2), (["trip"], 1))
    assert listed("keyword=EAV") == listed("category=hr") == (["leave"], 1)
    assert {site.get(f"{DESIGNS}?{query}").status for query in ("page=0", "status=7", "pageSize=101")} == {400}
