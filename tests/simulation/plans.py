"""The definitions of one run, and the data that steers requests through them."""

from dataclasses import dataclass

from tests.checks.random_graphs import Draft
from tests.checks.sketch import sketch
from tests.simulation import spending

PEOPLE = ["ann", "bob", "cat", "dan", "eve", "fay", "fred"]
_CHILDREN = ["S>A1>E", "S>A1>E", "S>T1>A2>E", "S>W1>E", "S>F1>A2,W3>J4>E"]


@dataclass(frozen=True)
class Plan:
    draft: Draft
    has_records: bool
    spends: bool
    """Whether it has signing limits, a table, a total and unique invoices."""
    exits: dict
    """Data with which no loop goes round again."""
    later: dict | None
    """A version that brings in the total once requests are under way."""

    def input(self, random):
        """A field that is left out makes an incident."""
        data = {"note": "new"} | (spending.data(random) if self.spends else {})
        for name, value in self.exits.items():
            if random.random() < 0.95:
                other = random.randrange(len(self.draft.links[name])) if name[0] == "G" else self._idle(name)
                data[name] = random.choice([value, other])
        return data

    @property
    def eligible(self):
        stated = {name: settings["eligible"] for name, settings in self.draft.data.items() if "eligible" in settings}
        return {name: set(rule.removeprefix("user:").split(",")) for name, (rule,) in stated.items()}

    def _idle(self, name):
        return 0 if "skipWhen" in self.draft.data[name] else []


def publish(world, *, crowded):
    random = world.random
    spends = random.random() < 0.2
    counts_late = spends and random.random() < 0.3
    if spends:
        spending.prepare(world, counts_late=counts_late)
    while True:
        draft = Draft(random)
        draft.link(draft.block("S", random.randint(2, 7)), draft.node("EEEY"))
        for _ in range(random.choice([0, 0, 1, 2])):
            draft.disturb()
        has_records = random.random() < 0.25 and not spends
        if whole := _try_to_publish(world, draft, has_records, crowded, spends, counts_late):
            return Plan(draft, has_records, spends, _exits(draft), whole if counts_late else None)


def publish_later(world):
    world.counts["seeds", "that bring in a total while requests run"] += 1
    assert _post(world, "flow", world.plan.later).data


def _try_to_publish(world, draft, has_records, crowded, spends, counts_late):
    """Return the whole specification if it publishes."""
    random, exits = world.random, _exits(draft)
    plain = [name for name, settings in draft.data.items() if name[0] == "A" and not settings]
    for name in plain[1:]:
        if random.random() < 0.3 and len(draft.links[name]) == 1:
            _rename(draft, name, random.choice("PPWT") + name[1:])
    if crowded and not plain:
        return None
    for name, settings in draft.data.items():
        fields = ["note", *exits, *spending.FIELDS * spends]
        settings |= _settings(random, name, settings, fields, crowd=crowded and name == plain[0])
        if spends and name in plain[crowded:] and name[0] == "A" and random.random() < 0.6:
            settings |= {"assigneeRule": random.choice(spending.RULES), "approvalMode": "sequential"}
            settings.pop("approveRatio", None)
    specification = sketch(draft.text(), **draft.data) | {"failure_policy": random.choice(["REVIEW"] * 4 + ["FAIL"])}
    if spends:
        specification["settings"] = spending.SETTINGS
        properties = {name: {} for name in [*fields, *draft.data, "result"]} | {"qty": {"type": "integer"}}
        specification["input_type"]["schema"] = {"type": "object", "properties": properties, "required": ["qty"]}
    if random.random() < 0.4:
        numbered = {"number_format": "S-{seq}", "calendar": "office"} | (
            {} if has_records else {"summary_fields": ["note"]}
        )
        specification["settings"] = specification.get("settings", {}) | numbered
    if has_records:
        specification["input_type"]["collection"] = "orders"
    if random.random() < 0.1:
        specification["timeout_ms"] = 3 * 3_600_000
    if any(name[0] == "P" for name in draft.links):
        # In a loop, a child that never waits would run on until the limit of steps.
        may_loop = "!" in draft.text() or any(name[0] in "GF" for name in draft.links)
        text = random.choice(_CHILDREN + ["S>O1>E"] * (0 if may_loop else 2))
        assert _post(world, "child", sketch(text, W1={"outputField": "result"}, W3={"outputField": "result"})).data
    uncounted = {"settings": specification["settings"] | {"totals": {}}} if counts_late else {}
    answer = _post(world, "flow", specification | uncounted)
    assert answer.status == 201 or answer.error["details"]["problems"]
    return specification if answer.status == 201 else None


def _post(world, name, specification):
    version = f"v{world.random.getrandbits(32)}"
    body = {"version": version, "reason": "simulation", "specification": specification}
    return world.by().post(f"/v1/workflow-definitions/{name}/versions", body, key=version)


def _rename(draft, old, new):
    draft.links = {new if name == old else name: links for name, links in draft.links.items()}
    draft.data[new] = draft.data.pop(old)
    for links in draft.links.values():
        for link in links:
            link[1] = new if link[1] == old else link[1]
    for settings in draft.data.values():
        if settings.get("rejectPolicy") == f"return:{old}":
            del settings["rejectPolicy"]


def _settings(random, name, drawn, fields, *, crowd):
    if name[0] == "W":
        return {"outputField": "result", "maxAttempts": random.randint(1, 3), "leaseSeconds": 600}
    if name[0] == "P":
        return random.choice([{}, {"outputs": {"result": "note"}}])
    if name[0] != "A":
        return {}
    settings = {"fieldPermissions": dict.fromkeys(fields, "write")}
    if crowd:
        modes = [{}, {"approvalMode": "any"}, {"approvalMode": "countersign", "minApprovals": 2}]
        settings |= {"assigneeRule": "group:crowd", **random.choice(modes)}
    elif "assigneeRule" not in drawn:
        people = "user:" + ",".join(random.sample(PEOPLE, random.randint(1, 3)))
        settings["assigneeRule"] = random.choice([people] * 6 + ["role:finance", "starter-leader", "user:stu"])
        settings["approvalMode"] = random.choice(["single", "single", "any", "countersign", "sequential"])
        if settings["approvalMode"] == "countersign" and random.random() < 0.4:
            settings["approveRatio"] = 50
        if random.random() < 0.4:
            settings["eligible"] = ["user:" + ",".join([*random.sample(PEOPLE, 4), "mia", "cfo"])]
    if random.random() < 0.3:
        action = random.choice(["remind", "approve", "reject", "escalate"])
        if action != "reject" or drawn.get("rejectPolicy") != "forbid":
            settings |= {"timeoutMinutes": random.choice([2, 30]), "timeoutAction": action}
            settings |= {"escalateTo": "user:cfo"} if action == "escalate" else {}
    elif random.random() < 0.15:
        settings["deadlines"] = [
            {"after": 2, "action": "remind"},
            {"after": "1 + 4", "action": "escalate", "to": "user:cfo"},
            {"after": "30 minutes", "action": "escalate", "to": "user:cfo,mia"},
        ]
    return settings


def _exits(draft):
    distance = {name: 0 if name[0] in "EXY" else len(draft.links) for name in draft.links}
    for _ in draft.links:
        for name, links in draft.links.items():
            distance[name] = min([distance[name], *(distance[target] + 1 for _, target in links)])
    exits = {}
    for name, settings in draft.data.items():
        if name[0] == "G":
            ways = [distance[target] for _, target in draft.links[name]]
            exits[name] = ways.index(min(ways))
        elif "skipWhen" in settings:
            exits[name] = 1
        elif f"field:{name}" in (settings.get("assigneeRule"), *settings.get("recipients", ())):
            exits[name] = ["dan"]
    return exits
