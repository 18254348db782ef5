"""Deadlines in working time, through the API."""

import pytest

from tests.support.graphs import Graph

DAY = 24 * 60
LADDER = [
    {"after": "2 workdays", "action": "remind"},
    {"after": "4 workdays", "action": "escalate", "to": "user:bob"},
    {"after": "5 workdays", "action": "escalate", "to": "user:bob,cat"},
    {"after": "6 workdays", "action": "reject"},
]
pytestmark = pytest.mark.usefixtures("office")


def started(site, data=None, settings=None, name="timed", **keys):
    site.publish(Graph().approval("A", "ann", **keys).line(), name, settings=settings or {})
    return site.start(data, name)


def due(site, user):
    return [task["due_at"] and task["due_at"][:16] for task in site.by(user).items("/v1/tasks")]


def problems(site, graph, **keys):
    checked = site.post("/v1/validate", {"specification": graph.specification(**keys)}).data
    return [problem["message_id"] for problem in checked["problems"]]


def test_each_rung_comes_at_its_working_time_and_never_goes_to_the_holder(site):
    request = started(site, deadlines=LADDER, calendar="office")
    assert due(site, "ann") == ["2030-01-08T16:00"]
    site.pass_minutes(4 * DAY - 1)
    assert site.history(request, "task.reminded") == []
    site.pass_minutes(2)
    assert (len(site.history(request, "task.reminded")), due(site, "ann")) == (1, ["2030-01-08T16:00"])
    site.pass_minutes(2 * DAY)
    assert (site.open_tasks(request), due(site, "bob")) == (["A:bob"], ["2030-01-11T16:00"])
    site.pass_minutes(DAY)
    assert (site.open_tasks(request), due(site, "cat")) == (["A:cat"], ["2030-01-14T16:00"])
    site.pass_minutes(3 * DAY)
    assert site.instance(request)["status"] == "rejected"


def test_an_escalation_that_names_only_the_holder_reminds_them_and_the_ladder_goes_on(site):
    rungs = [
        {"after": 60, "action": "escalate", "to": "user:ann"},
        {"after": 120, "action": "escalate", "to": "user:bob"},
    ]
    request = started(site, deadlines=rungs)
    site.pass_minutes(60)
    assert (site.open_tasks(request), site.history(request, "assignee.left_out")[0]["reason"]) == (["A:ann"], "holder")
    site.pass_minutes(60)
    assert site.open_tasks(request) == ["A:bob"]


def test_after_an_outage_the_next_person_still_gets_their_time(site):
    rungs = [{"after": 60, "action": "escalate", "to": "user:bob"}, {"after": 120, "action": "approve"}]
    request = started(site, deadlines=rungs)
    site.clock.advance(600 * 60_000)
    site.settle()
    site.pass_minutes(59)
    assert site.open_tasks(request) == ["A:bob"]


@pytest.mark.parametrize(
    ("limit", "moment"), [(120, "2030-01-07T10:00"), ("hours * 60", "2030-01-07T11:00"), ("1 day", "2030-01-05T16:00")]
)
def test_the_short_form_counts_in_the_calendar_of_the_process(site, limit, moment):
    started(site, {"hours": 3}, {"calendar": "office"}, timeoutMinutes=limit)
    assert due(site, "ann") == [moment]


@pytest.mark.parametrize("hours", [0, -1, "soon", 10**12])
def test_an_expression_that_gives_no_time_is_an_incident_with_no_task(site, hours):
    request = started(site, {"hours": hours}, timeoutMinutes="hours * 60")
    assert (site.open_tasks(request), len(site.history(request, "incident.opened"))) == ([], 1)


@pytest.mark.parametrize("timer", [{"delayMinutes": "wait", "calendar": "office"}, {"targetTime": "until"}])
def test_a_timer_takes_its_time_from_the_data(site, timer):
    site.publish(Graph().node("T", "timer", **timer).line(), "waits")
    request = site.start({"wait": 120, "until": "2030-01-07T10:00:00Z"}, "waits")
    site.pass_minutes(3 * DAY - 361)
    assert site.instance(request)["status"] == "running"
    site.pass_minutes(1)
    assert site.instance(request)["status"] == "approved"


def test_the_inbox_sorts_by_due_time_and_insight_gives_the_share_on_time(site):
    site.start()
    late = started(site, {"limit": 60}, timeoutMinutes="limit")
    prompt = site.start({"limit": 600}, "timed")
    listed = site.by("ann").items("/v1/tasks?sort=due&limit=1")
    assert [task["instance_id"] for task in listed[:2]] == [late, prompt]
    assert listed[2]["due_at"] is None
    site.pass_minutes(61)
    for request in (late, prompt):
        site.approve(request, "ann")
    steps = site.get("/v1/insight/timed").data["steps"]
    assert {step["node_id"]: step["on_time_percent"] for step in steps} == {"start": None, "A": 50, "end": None}


def test_leave_is_computed_and_cannot_be_declared(site):
    request = started(site, {"a": "2030-01-04", "b": "2030-01-08"}, {"computed": {"days": 'workdays("office", a, b)'}})
    assert site.instance(request)["data"]["days"] == 3


@pytest.mark.parametrize(
    ("keys", "refusal"),
    [
        ({"deadlines": LADDER}, "deadline.no_calendar"),
        ({"deadlines": LADDER, "calendar": "ofice"}, "common.no_such"),
        ({"skipWhen": 'workdays("ofice", a, b) > 1'}, "common.no_such"),
        ({"calendar": "office"}, "deadline.idle_calendar"),
        ({"deadlines": LADDER[:1], "calendar": "office", "timeoutMinutes": 5}, "deadline.two_forms"),
        ({"deadlines": LADDER[1::-1], "calendar": "office"}, "deadline.not_later"),
        (
            {"deadlines": [LADDER[0], {"after": "4 days", "action": "approve"}], "calendar": "office"},
            "deadline.may_overtake",
        ),
        ({"deadlines": [{"after": 5, "action": "escalate"}]}, "deadline.to_with_escalate"),
        (
            {"deadlines": [{"after": 5, "action": "reject"}, {"after": 9, "action": "remind"}]},
            "deadline.after_decision",
        ),
        ({"timeoutMinutes": "limit", "timeoutAction": "approve"}, "deadline.approval_from_data"),
        ({"deadlines": [{"after": "1.5 workdays", "action": "remind"}]}, "setting.of_node"),
    ],
)
def test_a_deadline_that_would_not_work_is_refused(site, keys, refusal):
    assert problems(site, Graph().approval("A", "ann", **keys).line()) == [refusal]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"timezone": "Beijing"}, "timezone"),
        ({"country": "China"}, "country"),
        ({"country": "XX"}, "country"),
        ({"country": "GB", "subdivision": "XX"}, "subdivision"),
        ({"hours": {}}, "hours"),
        ({"hours": {"mon": ["17:00-09:00"]}}, "hours"),
        ({"hours": {"mon": ["09:00-13:00", "12:00-17:00"]}}, "hours"),
        ({"holidays": ["2030-01-01"], "workdays": ["2030-01-01"]}, "workdays"),
    ],
)
def test_a_wrong_calendar_is_refused_by_its_field(site, office, change, field):
    assert site.put("/v1/calendars/office", office | change).json["error"]["details"]["field"] == field


def test_the_administrator_hears_of_years_without_data(site, office):
    assert site.put("/v1/calendars/office", office | {"country": "CN"}).data["years_without_data"] == [2030, 2031]
    stated = {"country": "CN", "holidays": ["2030-03-08", "2031-03-07"], "workdays": ["2031-02-01"]}
    assert site.put("/v1/calendars/office", office | stated).data["years_without_data"] == [2030]
    specification = Graph().approval("A", "ann", timeoutMinutes=5, calendar="office").line().specification()
    warnings = site.post("/v1/validate", {"specification": specification}).data["warnings"]
    assert "CALENDAR_INCOMPLETE" in [each["code"] for each in warnings]


def test_an_absence_moves_held_tasks_when_it_starts_but_never_to_the_starter(site):
    held = [site.start() for _ in range(27)]
    own = site.start(starter="bob")
    rule = {"deputy": "bob", "starts_at": "2030-01-05T00:00:00Z", "ends_at": "2030-02-01T00:00:00Z", "move_tasks": True}
    assert site.by("ann").post("/v1/delegations", rule).data
    site.settle()
    assert site.open_tasks(held[0]) == ["A:ann"]
    site.pass_minutes(DAY)
    assert [site.open_tasks(each) for each in (*held, own)] == [["A:bob"]] * 27 + [["A:ann"]]
