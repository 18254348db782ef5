"""A reporting line of stu, ann, bob and cat, with rising limits, and the rules that tests share."""

from tests.support.graphs import one_step

UNTIL = "starter-managers-until:$approver.attributes.limit >= amount"
WITHIN_LIMIT = "$approver.attributes.limit >= amount"
PEOPLE = {
    "stu": ("ann", None),
    "ann": ("bob", 1000),
    "bob": ("cat", 25000),
    "cat": (None, 100000),
    "dan": (None, 30000),
    "sam": ("ann", None),
}
SCHEMA = {
    "type": "object",
    "required": ["amount"],
    "properties": {
        "amount": {"type": "number"},
        "category": {"type": "string", "default": "Other"},
        **{name: {"type": "string"} for name in ("vendor", "invoice", "centre")},
    },
}


def organise(site):
    for user, (manager, limit) in PEOPLE.items():
        assert site.patch(f"/v1/users/{user}", {"manager": manager, "attributes": {"limit": limit}}).data
    return site


def flow(rule="ann", settings=None, schema=SCHEMA, **step):
    step.setdefault(
        "fieldPermissions",
        {name: "write" for name in schema["properties"] if name not in (settings or {}).get("computed", ())},
    )
    return one_step(rule, **step).specification(schema=schema, settings=settings or {})


def matrix(limit=5000, **keys):
    return {
        "inputs": [{"field": "amount", "type": "number"}, {"field": "category", "type": "string"}],
        "outputs": [{"name": "approvers", "type": "people"}],
        "rows": [
            {"when": [f"< {limit}", "-"], "then": [["starter-manager"]]},
            {"when": [f">= {limit}", '"IT"'], "then": [["starter-manager", "user:dan"]]},
            {"when": [f">= {limit}", 'not("IT")'], "then": [["starter-manager", "user:cat"]]},
        ],
    } | keys


def try_start(site, data, starter="stu", definition="flow"):
    return site.by(starter).post("/v1/instances", {"definition": definition, "input": data})


def asked(site, instance_id):
    return [(task["assignee"], task["state"]) for task in site.instance(instance_id)["tasks"]]


def incidents(site, instance_id):
    return [each["code"] for each in site.instance(instance_id)["incidents"]]


def codes(site, specification, kind="problems"):
    return [each["code"] for each in site.post("/v1/validate", {"specification": specification}).data[kind]]
