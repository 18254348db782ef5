"""Signing limits, a matrix and a budget that change while requests run, and what must hold of them."""

from collections import Counter

from signoff_core.services.instances import bundles
from signoff_core.services.resources.repository import LEDGERS
from tests.simulation.ledger import require

WITHIN_LIMIT = "$approver.attributes.limit >= amount"
SETTINGS = {
    "computed": {"amount": "qty * 100"},
    "totals": {"spend": "amount"},
    "unique": [["invoice"]],
    "policies": [{"name": "Limit", "authority": WITHIN_LIMIT}],
}
FIELDS = ["qty", "centre", "invoice"]
RULES = [f"starter-managers-until:{WITHIN_LIMIT}", "table:doa"]
# Managers are only ever chosen from further on in this line, so that no change makes a cycle.
_LINE = ["stu", "ann", "bob", "cat", "dan", "eve", "fay", "fred"]
_LIMITS = [None, 100, 200, 300, 300]


def prepare(world, *, counts_late):
    site, random = world.by(), world.random
    assert site.post("/v1/directory/import", {"users": [_person(random, user) for user in _LINE]}, key="limits").data
    assert site.put("/v1/tables/doa", _matrix(random)).data
    # A total that comes late leaves out earlier periods, so its period holds the whole run.
    period = 366 if counts_late else random.choice(["month", 2])
    assert site.put("/v1/totals/spend", {"by": ["centre"], "period": period}).data


def data(random):
    invoice = {"invoice": random.choice("aAb")} if random.random() < 0.3 else {}
    return {"qty": random.randint(1, 3), "centre": random.choice(["it", "IT", "hr"]), **invoice}


def change_the_rules(world):
    """It may be lost, or land with no answer. Neither matters to what is checked."""
    site, random = world.by(), world.random
    world.counts["calls", "that change a limit, a manager or a table"] += 1
    if random.random() < 0.3:
        site.put("/v1/tables/doa", _matrix(random))
    else:
        person = _person(random, random.choice(_LINE))
        site.patch(f"/v1/users/{person['id']}", {key: person[key] for key in ("manager", "attributes")})


def _person(random, user):
    above, limit = _LINE[_LINE.index(user) + 1 :], random.choice(_LIMITS)
    return {
        "id": user,
        "name": user,
        "manager": random.choice(above[:2] or [""]),
        "attributes": {"limit": limit} if limit else {},
    }


def _matrix(random):
    bound = random.choice([200, 300])
    rows = [
        {"when": [f"{op} {bound}"], "then": [["starter-manager", f"user:{random.choice(_LINE[1:])}"]]}
        for op in ("<", ">=")
    ]
    return {
        "inputs": [{"field": "amount", "type": "number"}],
        "outputs": [{"name": "approvers", "type": "people"}],
        "rows": rows,
    }


def _holding(world):
    """The data of each request that is running or approved."""
    states = world.ledger.states.items() if world.plan.spends else ()
    held = (
        id_ for id_, state in states if state.header.definition == "flow" and state.status in ("running", "approved")
    )
    return {id_: bundles.anywhere(world.session(), id_).data for id_ in held}


def totals_are_sums(world):
    expected, stored = Counter(), Counter()
    for each in _holding(world).values():
        expected[each["centre"].lower()] += each["qty"] * 100
    for ledger in LEDGERS.span("spend").records(world.session()):
        stored[ledger.by[0]] += sum(ledger.slots.values())
    require(stored == expected, "totals", "stored:", stored, "expected:", expected)


def invoices_are_unique(world):
    invoices = [each["invoice"].lower() for each in _holding(world).values() if "invoice" in each]
    require(len(invoices) == len(set(invoices)), "unique", "held twice:", invoices)


def approvals_are_within_a_limit(world):
    """An approved request has an approval, not recalled, by someone whose limit covered its final amount."""
    for instance_id, final in _holding(world).items():
        if world.ledger.states[instance_id].status == "approved":
            events = [event for entry in world.ledger.histories[instance_id] for event in entry.events]
            recalled = {event.task for event in events if event.type == "task.recalled"}
            votes = [each for each in events if getattr(each, "authority", None) and each.task not in recalled]
            limits = [(each.assignee, each.authority.facts["attributes.limit"]) for each in votes]
            require(
                {each for each in limits if each[1]} <= world.ledger.limits,
                "authority",
                "a limit that nobody had:",
                limits,
            )
            enough = any(user != "stu" and (limit or 0) >= final["qty"] * 100 for user, limit in limits)
            require(enough, "authority", instance_id, "was approved with", final, "by", limits)
            world.counts["seeds", "checks of a request approved within a limit"] += 1
