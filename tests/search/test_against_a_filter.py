"""Search and exports give what a plain filter gives over what each reader may see."""

import random
from datetime import datetime

import pytest

from signoff_core.model.times import DAY, HOUR
from tests.jobs.driving import run_job
from tests.search.finding import exported, found, publish_purchase, rows_of

ITEMS, VENDORS = ["red chair", "red desk", "blue chair", "笔记本电脑", "电脑桌"], ["Acme", "Globex", "联想"]
CONDITIONS = {
    "amount > 20": ({"amount"}, lambda data: data["amount"] > 20),
    'vendor == "Acme"': ({"vendor"}, lambda data: data["vendor"] == "Acme"),
    'amount == 10 && vendor != "联想"': ({"amount", "vendor"}, lambda d: d["amount"] == 10 and d["vendor"] != "联想"),
}
READERS = ["stu", "sam", "ann", "bob", "mia", "eve", "fay"]


def live_a_while(site, draw):
    """Mia manages `flow`, and Fay reads everything. Return each request as a program saw it, with its participants."""
    assert site.patch("/v1/users/fay", {"permissions": ["instances:read"]}).data
    for name in ("flow", "other"):
        publish_purchase(site, name)
    grants = [{"right": "MANAGE", "subject": "user:mia"}, {"right": "START", "subject": "everyone"}]
    assert site.put("/v1/workflow-definitions/flow/grants", {"grants": grants}).data
    requests = []
    for number in range(40):
        data = {"item": draw.choice(ITEMS), "vendor": draw.choice(VENDORS), "amount": draw.choice([10, 20, 30])}
        request = site.start(data, draw.choice(["flow", "other"]), draw.choice(["stu", "sam"]))
        approvers = ["ann", "bob"][: draw.randrange(3)]
        for approver in approvers:
            site.clock.advance(draw.randrange(HOUR, DAY))
            site.approve(request, approver)
        shown = site.instance(request)
        requests.append(shown | {"people": {shown["starter"], "ann", *["bob"] * bool(approvers)}})
        site.clock.advance(HOUR)
        if number == 25:
            archived = {each["instance_id"] for each in run_job(site, "archive", retention_days=0)["report"]}
    return [each | {"archived": each["id"] in archived} for each in requests]


def seen_by(reader, request):
    """Return the data that the reader may see, or None."""
    if reader in (request["starter"], "fay") or (reader, request["definition"]) == ("mia", "flow"):
        return request["data"]
    if reader not in request["people"] or request["archived"]:
        return None
    return {field: value for field, value in request["data"].items() if (reader, field) != ("ann", "vendor")}


def some_filter(draw, requests):
    choices = {
        "q": ["red", "chair red", "acme", "电脑", "桌", "联想 chair", "30", draw.choice(requests)["number"]],
        "definition": ["flow", "other"],
        "status": ["running", "approved"],
        "starter": ["stu", "sam"],
        "participant": ["bob", "sam"],
        "where": list(CONDITIONS),
    }
    moments = [each["started_at"] for each in requests] + [each["ended_at"] for each in requests if each["ended_at"]]
    choices |= {f"{what}_{side}": moments for what in ("started", "ended") for side in ("after", "before")}
    stated = {name: draw.choice(choices[name]) for name in draw.sample(sorted(choices), draw.randrange(4))}
    return {"definition": "flow"} | stated if "where" in stated else stated


def matches(request, data, stated):
    for name, value in stated.items():
        what, _, side = name.partition("_")
        if name == "q":
            text = " ".join(map(str, [request["title"], data.get("vendor", ""), data["amount"]])).lower()
            holds = value == request["number"] or all(word in text for word in value.split())
        elif name == "where":
            holds = CONDITIONS[value][0] <= data.keys() and CONDITIONS[value][1](data)
        elif name == "participant":
            holds = value in request["people"]
        elif side:
            moment = request[f"{what}_at"]
            holds = moment and (datetime.fromisoformat(moment) >= datetime.fromisoformat(value)) == (side == "after")
        else:
            holds = request[name] == value
        if not holds:
            return False
    return True


@pytest.mark.parametrize("seed", range(4))
def test_search_and_exports_equal_a_plain_filter(site, seed, monkeypatch):
    if seed % 2:
        # Small reads make every list page, and every call stop early.
        for name, most in (("_LARGEST_READ", 3), ("_MOST_READS", 2)):
            monkeypatch.setattr(f"signoff_core.services.instances.search.merging.{name}", most)
        monkeypatch.setattr("signoff_core.services.jobs.export._REQUESTS_PER_PART", 3)
    draw = random.Random(seed)
    requests, non_empty = live_a_while(site, draw), 0
    for turn in range(120):
        reader, stated, archived = draw.choice(READERS), some_filter(draw, requests), draw.random() < 0.7
        expected = {
            request["id"]: data
            for request in requests
            if (data := seen_by(reader, request)) and matches(request, data, stated) and archived >= request["archived"]
        }
        listed = found(
            site.by(reader), **stated, view="all", archived=str(archived).lower(), limit=draw.choice([1, 5, 50])
        )
        assert sorted(listed) == sorted(expected), (reader, stated, archived)
        non_empty += bool(expected)
        if turn % 6 == 0:
            rows = rows_of(exported(site, site.by(reader), filter=stated | {"archived": archived}))
            assert len(rows) == len(expected)
            assert {row["Id"]: row.get("vendor") or None for row in rows} == {
                key: data.get("vendor") for key, data in expected.items()
            }
    assert non_empty > 30
