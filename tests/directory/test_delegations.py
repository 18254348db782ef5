import pytest

from signoff_core.model.times import DAY, to_datetime
from tests.support.graphs import Graph
from tests.support.refusals import facts

PATH = "/v1/delegations"


def away(site, deputy="bob", first=0, last=7, **fields):
    starts_at, ends_at = (to_datetime(site.clock() + days * DAY).isoformat() for days in (first, last))
    return {"deputy": deputy, "starts_at": starts_at, "ends_at": ends_at, **fields}


def first_task(site, definition="flow"):
    return site.open_tasks(site.start(definition=definition))


def test_new_tasks_go_to_the_deputy_between_the_two_times(site):
    site.publish(Graph().approval("A", "ann").line())
    assert site.by("ann").post(PATH, away(site, first=1, last=2)).status == 201
    seen = []
    for _ in range(3):
        seen += first_task(site)
        site.clock.advance(DAY)
    assert seen == ["A:ann", "A:bob", "A:ann"]
    assert site.by("ann").items(PATH) == site.items(PATH) == []


def test_a_rule_can_be_for_some_definitions_and_can_be_ended(site):
    for name in ("flow", "other"):
        site.publish(Graph().approval("A", "ann").line(), name)
    rule = site.by("ann").post(PATH, away(site, definitions=["other"])).data["delegation"]
    assert site.by("ann").post(PATH, away(site, "cat", definitions=["flow"])).status == 201
    assert first_task(site) + first_task(site, "other") == ["A:cat", "A:bob"]
    assert site.by("ann").delete(f"{PATH}/{rule['id']}").status == 200
    assert first_task(site, "other") == ["A:ann"]


def test_an_import_keeps_the_rules_and_a_rule_keeps_the_user_searchable(site):
    rule = site.by("ann").post(PATH, away(site)).data["delegation"]
    assert [each["id"] for each in site.items("/v1/users?q=ann")] == ["ann"]
    site.hire([{"id": "ann", "name": "Ann Married"}], [])
    assert site.by("ann").items(PATH) == [rule]


def test_only_the_directorys_keeper_manages_other_peoples_rules(site):
    cat = site.by("cat")
    assert cat.post(PATH, away(site, "cat", user="ann")).status == 403
    rule = site.post(PATH, away(site, user="ann")).data["delegation"]
    assert cat.get(f"{PATH}?user=ann").status == cat.get(f"{PATH}?everyone=true").status == 403
    assert (cat.items(PATH), cat.delete(f"{PATH}/{rule['id']}").status) == ([], 404)
    assert site.items(PATH) == site.items(f"{PATH}?user=ann") == [rule]
    assert site.delete(f"{PATH}/{rule['id']}").status == 200
    assert site.items(PATH) == []


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"deputy": "nobody"}, "'nobody' is unknown"),
        ({"deputy": "gone"}, "'gone' is inactive"),
        ({"deputy": "ann"}, "own deputy"),
        ({"first": 3, "last": 2}, "ends_at"),
        ({"first": -3, "last": -2}, "ends_at"),
        ({"definitions": ["missing"]}, "'missing'"),
        ({"ends_at": "2099-01-01T00:00:00"}, "timezone"),
        ({"ends_at": "9999-12-31T23:59:59-08:00"}, "9999"),
    ],
)
def test_a_bad_rule_is_refused_by_name(site, fields, named):
    answer = site.by("ann").post(PATH, away(site, **fields))
    assert (answer.status, named in answer.error["message"]) == (400, True)


def test_rules_may_follow_each_other_but_not_overlap(site):
    ann = site.by("ann")
    rule = ann.post(PATH, away(site), key="k").data["delegation"]
    assert ann.post(PATH, away(site), key="k").data == {"delegation": rule, "deduplicated": True}
    assert facts(ann.post(PATH, away(site, "cat", 6, 9)).error["details"]) == {"delegation_id": rule["id"]}
    statuses = [ann.post(PATH, away(site, "cat", day, day + 1)).status for day in range(7, 27)]
    assert statuses == [201] * 19 + [409]
    assert len(ann.items(f"{PATH}?limit=7")) == 20
