"""START, DESIGN and MANAGE grants, and the portal."""

import pytest

from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.grants import managers
from signoff_core.services.directory.repository import DEPARTMENTS
from signoff_core.store.session import Session
from tests.definitions.helpers import DESIGNS, PUBLISH, V1, audited, designer, draw, fields, grant, one_step, release

FLOW = f"{DESIGNS}/flow"


@pytest.fixture
def ann(site):
    """The creator of the published definition `flow`."""
    ann = designer(site, "ann")
    draw(ann, one_step("cat"))
    assert ann.post(f"{FLOW}/publish").data
    return ann


def startable(caller):
    return [entry["name"] for group in caller.get("/v1/startable").data["groups"] for entry in group["definitions"]]


def test_a_new_definition_is_never_an_orphan(site):
    ann = designer(site, "ann", [PUBLISH])
    draw(ann, one_step())
    assert ann.get(f"{V1}/flow/grants").data["grants"] == [
        {"right": "MANAGE", "subject": "user:ann", "effect": "allow"},
        {"right": "START", "subject": "everyone", "effect": "allow"},
    ]
    assert [ann.post(f"{FLOW}/publish").status, ann.delete(FLOW).status] == [200, 200]


@pytest.mark.parametrize("grants", [[], ["MANAGE role:nobody"], ["MANAGE user:ann", "MANAGE everyone deny"]])
def test_the_last_manager_cannot_be_removed(site, ann, grants):
    assert grant(ann, *grants).refusal == grant(site, *grants).refusal == (409, "STATE_CONFLICT")


def test_management_can_be_handed_over(site, ann):
    assert grant(ann, "MANAGE role:finance", "START everyone").data["can_change"] is False
    assert (ann.post(f"{FLOW}/disable").status, site.by("fay").post(f"{FLOW}/disable").status) == (403, 200)


def test_admin_gives_a_manager_to_a_definition_whose_own_has_left(site, ann):
    site.hire([{"id": "ann", "name": "Ann", "active": False}], [])
    assert grant(site.credential("admin"), "MANAGE user:ann,bob").status == 200
    assert site.by("bob").post(f"{FLOW}/draft").status == 200


def test_the_publish_permission_gives_a_person_nothing_on_anothers_definition(site, ann):
    bob = designer(site, "bob")
    answers = [bob.post(f"{FLOW}/{action}") for action in ("draft", "publish", "disable")]
    answers += [bob.put(FLOW, {}), bob.delete(FLOW), bob.post(f"{V1}/flow/versions", release()), grant(bob)]
    assert {answer.status for answer in answers} == {403}
    assert bob.get(FLOW).data["rights"] == []
    assert bob.post(f"{FLOW}/copy").data["rights"] == ["design", "manage", "grant"]


def test_design_edits_and_publishes_with_no_permission_but_does_not_manage(site, ann):
    grant(ann, "MANAGE user:ann", "DESIGN user:bob")
    draw(ann, code="private")
    bob = site.by("bob")
    assert [bob.post(f"{FLOW}/draft").status, bob.put(FLOW, {}).status, bob.post(f"{FLOW}/publish").status] == [200] * 3
    assert [item["code"] for item in bob.get(DESIGNS).data["items"]] == ["flow"]
    assert bob.get("/v1/forms").status == bob.post("/v1/validate", {"specification": {}}).status == 200
    assert {bob.post(f"{FLOW}/disable").status, bob.delete(FLOW).status, bob.post(f"{FLOW}/copy").status} == {403}


def test_design_cannot_become_manage(site, ann):
    before = grant(ann, "MANAGE user:ann", "DESIGN user:bob").data["grants"]
    bob = designer(site, "bob")
    assert grant(bob, "MANAGE user:ann,bob", "DESIGN user:bob").refusal == (403, "PERMISSION_DENIED")
    bob.post(f"{FLOW}/draft")
    assert bob.put(FLOW, {"grants": [{"right": "MANAGE", "subject": "user:bob"}]}).status == 400
    assert ann.get(f"{V1}/flow/grants").data["grants"] == before


def test_reordering_grants_is_no_change(site, ann):
    before = grant(ann, "MANAGE user:ann,cat", "DESIGN user:bob").data["grants"]
    assert grant(site.by("bob"), "DESIGN user:bob", "MANAGE user:cat,ann", "MANAGE user:ann").data["grants"] == before
    assert len(audited(site, "grant")) == 1


def test_a_credential_needs_admin_to_change_grants(site, ann):
    assert grant(site.credential("workflow:read", "workflow:write"), "MANAGE user:bob").status == 403


def test_a_replay_needs_the_grant_again(site, ann):
    assert ann.post(f"{V1}/flow/versions", release(), key="k").status == 201
    grant(ann, "MANAGE user:bob")
    assert ann.post(f"{V1}/flow/versions", release(), key="k").status == 403


def test_a_denial_of_design_wins_over_manage(ann):
    grant(ann, "MANAGE user:ann", "DESIGN everyone deny")
    assert ann.get(FLOW).data["rights"] == ["manage", "grant"]


@pytest.mark.parametrize(
    ("subject", "people"),
    [
        ("user:stu,lee", {"stu", "lee"}),
        ("role:finance", {"fay", "fred"}),
        ("post:cfo", {"cfo"}),
        ("group:audit", {"fay"}),
        ("dept:north", {"stu", "mia"}),
        ("dept-tree:sales", {"stu", "mia", "lee"}),
        ("dept-leader:north:2", {"lee"}),
        ("dept-leader:sales:3", {"ceo"}),
        ("dept-leaders:north:3", {"mia", "lee", "ceo"}),
    ],
)
def test_a_subject_covers_the_people_that_its_rule_names(site, ann, subject, people):
    everybody = {"stu", "mia", "lee", "ceo", "cfo", "fay", "fred"}
    grant(site, f"MANAGE {subject}", f"START {subject}")
    assert {user for user in everybody if startable(site.by(user))} == people
    session = Session(site.runtime, site.namespace)
    assert sorted(managers(session, lookup.find(session, "flow"))) == sorted(people)
    grant(site, "MANAGE user:ann", "START everyone", f"START {subject} deny")
    assert {user for user in everybody if not startable(site.by(user))} == people


@pytest.mark.parametrize(
    ("subject", "denied"), [("dept:sales", "stu"), ("dept:hq", "mia"), ("dept-leader:sales:3", "ceo")]
)
def test_a_denial_covers_sub_departments_and_a_level_past_the_top(site, ann, subject, denied):
    grant(ann, "MANAGE user:ann", "START everyone", f"START {subject} deny")
    assert (startable(site.by(denied)), len(startable(site.by("bob")))) == ([], 1)


def test_a_denial_that_cannot_be_worked_out_refuses(site, ann):
    grant(ann, "MANAGE user:ann", "START everyone", "START dept-leader:north deny")
    session = Session(site.runtime, site.namespace)
    DEPARTMENTS.delete(session, "north")
    session.commit()
    assert startable(site.by("bob")) == []


@pytest.mark.parametrize(
    ("stated", "named"),
    [
        ("START user:nobody", "nobody"),
        ("START user:gone", "gone"),
        ("START dept:mars", "mars"),
        ("START starter", "starter"),
        ("START expr:1", "expr"),
        ("START role:", "role:"),
        ("START definition:flow", "CALL"),
        ("CALL definition:absent", "absent"),
        ("OWN everyone", "OWN"),
    ],
)
def test_a_bad_grant_is_refused_by_name(ann, stated, named):
    refused = grant(ann, "MANAGE user:ann", stated)
    assert refused.status == 400
    assert named in refused.error["message"]


def test_a_person_with_no_grant_cannot_tell_that_a_definition_exists(site, ann):
    grant(ann, "MANAGE user:ann")
    bob = site.by("bob")
    answers = [bob.get(path) for path in (FLOW, f"{V1}/flow", f"{V1}/flow/grants", "/v1/startable/flow")]
    assert {answer.status for answer in [*answers, bob.put(FLOW, {}), bob.delete(FLOW), grant(bob)]} == {404}
    assert bob.post("/v1/instances", {"definition": "flow", "input": {}}).status in (403, 404)


def test_start_alone_shows_no_graph_form_or_list(site, ann):
    paths = (FLOW, DESIGNS, V1, f"{V1}/flow/versions/1", "/v1/forms", "/v1/expressions", "/v1/collections")
    assert {site.by("bob").get(path).status for path in paths} == {403}


def test_the_portal_groups_what_can_start_by_category(site):
    site.post("/v1/categories", {"name": "hr", "title": "People", "order": 2})
    site.post("/v1/categories", {"name": "money", "order": 1})
    for code, category in {"leave": "hr", "trip": "money", "claim": "money", "other": None, "off": "hr"}.items():
        draw(site, one_step(), code, category=category)
        site.post(f"{DESIGNS}/{code}/publish")
    draw(site, one_step(), "unpublished")
    site.post(f"{DESIGNS}/off/disable")
    groups = site.by("stu").get("/v1/startable").data["groups"]
    assert [(group["title"], [entry["name"] for entry in group["definitions"]]) for group in groups] == [
        ("money", ["claim", "trip"]),
        ("People", ["leave"]),
        (None, ["other"]),
    ]
    assert site.credential("work:lease").get("/v1/startable").status == 403


def test_a_start_form_has_the_schema_and_the_starters_choices(site):
    site.publish(one_step("starter-choice", title="Buddy"), schema=fields("days", days="integer"))
    form = site.by("stu").get("/v1/startable/flow").data
    assert (form["kind"], form["schema"], form["version"]) == ("OBJECT", fields("days", days="integer"), "v1")
    assert form["starter_choices"] == [{"node_id": "A", "title": "Buddy"}]


@pytest.mark.parametrize("starters", [["START dept:finance", "START user:fred deny"], []])
def test_a_copy_may_be_started_by_the_same_people_as_its_source(site, ann, starters):
    assert grant(ann, "MANAGE user:ann", "DESIGN user:cat", *starters).data
    bob = designer(site, "bob")
    assert bob.post(f"{FLOW}/copy", {"code": "twin"}).data
    assert bob.post(f"{DESIGNS}/twin/publish").data
    grants = bob.get(f"{V1}/twin/grants").data["grants"]
    assert [" ".join(each.values()).removesuffix(" allow") for each in grants] == ["MANAGE user:bob", *starters]
    assert ["twin" in startable(site.by(user)) for user in ("fay", "fred", "stu")] == [bool(starters), False, False]
