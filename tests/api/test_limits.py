"""Each stated limit, met exactly and passed by one. The figures are those of the manual, not read from the code.

The limits on a body, a specification, nesting, definitions, versions and calls are in tests/definitions.
"""

import pytest

from signoff_core.model import exact, limits
from tests.api import transfers
from tests.support.graphs import Graph, one_step

KIB = 1024


def publish(site, graph):
    site.post("/v1/workflow-definitions", {"name": "flow"})
    version = {"version": "v1", "reason": "test", "specification": graph.specification(failure_policy="FAIL")}
    return site.post("/v1/workflow-definitions/flow/versions", version)


def start(site, graph=None, **fields):
    published = publish(site, graph or one_step())
    if published.status >= 400:
        return published
    return site.by("stu").post("/v1/instances", {"definition": "flow", "input": {}, **fields})


def running(site):
    return start(site, one_step(fieldPermissions={"note": "write"})).data["instance"]["id"]


def data_of(size):
    return {"note": "x" * (size - len(exact.dumps({"note": ""})))}


def people(count, role="crowd"):
    return [{"id": f"{role}{number}", "name": "N", "roles": [role]} for number in range(count)]


def side_by_side(rules, **settings):
    graph = Graph().parallel("fork", "join").edge("start", "fork").edge("join", "end")
    for number, rule in enumerate(rules):
        graph.approval(f"A{number}", rule, **settings).chain("fork", f"A{number}", "join")
    return graph


def condition(site, length):
    graph = Graph().node("G", "condition").approval("A", "ann").chain("start", "G", "A", "end")
    return publish(site, graph.edge("G", "end", order=1, condition="a == '".ljust(length - 1, "x") + "'"))


def assignees(site, count):
    return start(site.hire(people(count), []), one_step("role:crowd"))


def chosen(site, count):
    site.hire(crowd := people(count), [])
    return start(site, one_step("starter-choice"), assignees={"A": [each["id"] for each in crowd]})


def tasks(site, count):
    site.hire(people(500), []).hire(people(count - 501, "rest"), [])
    started = start(site, side_by_side(["role:crowd", "role:rest", "ann"], approvalMode="countersign"))
    # So long a run is finished by `step`.
    site.settle()
    return site.get(f"/v1/instances/{started.data['instance']['id']}")


def attachments(site, count):
    request = running(site)
    for number in range(count - 1):
        transfers.attach(site, "stu", request, f"{number}.txt", b"x")
    return site.by("stu").post(f"/v1/instances/{request}/attachments", {"name": "last", "size": 1})


def attached_at_once(site, count):
    site.publish(one_step())
    staged = [transfers.stage(site, site.by("stu"), f"{number}.txt", b"x") for number in range(count)]
    return site.by("stu").post("/v1/instances", {"definition": "flow", "input": {}, "attachments": staged})


def definition(site, **fields):
    return site.post("/v1/workflow-definitions", {"name": "flow", **fields})


def version(site, **fields):
    body = {"version": "v1", "reason": "test", "specification": one_step().specification(), **fields}
    return site.post(f"/v1/workflow-definitions/{definition(site).data['definition']['id']}/versions", body)


def on_a_request(site, action, **body):
    return site.by("stu").post(f"/v1/instances/{running(site)}/{action}", body)


def records(site, count):
    return site.post("/v1/directory/import", {"users": people(count - 1), "departments": [{"id": "d", "name": "D"}]})


def batch(site, count):
    return site.by("ann").post("/v1/tasks/batch", {"items": [{"task_id": "t", "action": "approve"}] * count})


def grants(site, count):
    granted = [{"right": "START", "subject": f"role:r{number}"} for number in range(count)]
    return site.put(f"/v1/workflow-definitions/{definition(site).data['definition']['id']}/grants", {"grants": granted})


def form(site, size):
    schema = {"type": "object", "description": ""}
    schema["description"] = "x" * (size - len(exact.dumps(schema)))
    return site.post("/v1/forms", {"name": "form", "schema": schema})


def table(rows=1, text=""):
    columns = {"inputs": [{"field": "amount", "type": "number"}], "outputs": [{"name": "out", "type": "string"}]}
    return columns | {"rows": [{"when": ["-"], "then": [text]}] * rows, "hit_policy": "first", "partial": False}


def table_of_size(site, size):
    return site.put("/v1/tables/t", table(text="x" * (size - len(exact.dumps(table())))))


def tables(site, count):
    for number in range(count):
        assert site.put(f"/v1/tables/t{number}", table()).data
    computed = {f"f{number}": f'lookup("t{number}").out' for number in range(count)}
    body = {
        "version": "v1",
        "reason": "test",
        "specification": Graph().line().specification(settings={"computed": computed}),
    }
    return site.post(f"/v1/workflow-definitions/{definition(site).data['definition']['id']}/versions", body)


def attributes(site, count):
    return site.patch("/v1/users/ann", {"attributes": {f"a{number}": 1 for number in range(count)}})


def summarised(site, count):
    site.publish(one_step())
    specification = one_step().specification(settings={"summary_fields": [f"field{n}" for n in range(count)]})
    return {"version": "summarised", "reason": "test", "specification": specification}


LIMITS = {
    "table_rows": (5000, lambda site, n: site.put("/v1/tables/t", table(n))),
    "table_bytes": (256 * KIB, table_of_size),
    "tables_per_process": (20, tables),
    "user_attributes": (50, attributes),
    "data_bytes at the start": (128 * KIB, lambda site, n: start(site, input=data_of(n))),
    "data_bytes after an edit": (128 * KIB, lambda site, n: site.act(running(site), "ann", "approve", data=data_of(n))),
    "number_digits": (38, lambda site, n: start(site, input={"amount": int("9" * n)})),
    "number_digits of a fraction": (38, lambda site, n: start(site, input={"rate": exact.loads("0." + "1" * n)})),
    "condition_characters": (4096, condition),
    "assignees_per_visit by a rule": (500, assignees),
    "assignees_per_visit by choice": (500, chosen),
    "unfinished_tasks": (1000, tasks),
    "live_tokens": (100, lambda site, n: start(site, side_by_side(["ann"] * n))),
    "directory_records": (1000, records),
    "batch_items": (100, batch),
    "page_items": (100, lambda site, n: site.get(f"/v1/users?limit={n}")),
    "page_items in the designer": (100, lambda site, n: site.get(f"/workflow-definitions?pageSize={n}")),
    "attachment_bytes": (25 * KIB * KIB, lambda site, n: on_a_request(site, "attachments", name="a", size=n)),
    "attachments_per_request": (100, attachments),
    "attachments_per_command": (25, attached_at_once),
    "comment_characters": (4096, lambda site, n: on_a_request(site, "comments", comment="😀" * n)),
    "id_characters": (128, lambda site, n: site.post("/v1/queues", {"name": "😀" * n})),
    "a definition's name": (128, lambda site, n: definition(site, name="a" * n)),
    "a version's name": (64, lambda site, n: version(site, version="v" * n)),
    "a version's reason": (1024, lambda site, n: version(site, reason="😀" * n)),
    "a request's title": (256, lambda site, n: start(site, title="😀" * n)),
    "a business key": (1024, lambda site, n: start(site, business_key="😀" * n)),
    "an idempotency key": (128, lambda site, n: site.post("/v1/queues", {"name": "q"}, key="k" * n)),
    "summary_fields of a process": (
        5,
        lambda site, n: site.post("/v1/workflow-definitions/flow/versions", summarised(site, n)),
    ),
    "grants": (100, grants),
    "a form's bytes": (64 * KIB, form),
}
TRIED_WITH_DEFINITIONS = {"body_bytes", "specification_bytes", "json_depth", "subprocess_depth"}
TRIED_WITH_THE_CLOCK = {"unattached_upload_days"}


def complaint(answer):
    """A request that outgrows a limit while it runs fails, and the call that started it says why."""
    if answer.status >= 400:
        assert answer.status < 500, answer.content
        return answer.error["message"]
    return answer.data.get("instance", answer.data).get("reason") or None


@pytest.mark.parametrize("name", LIMITS)
def test_the_limit_itself_is_accepted(site, name):
    most, attempt = LIMITS[name]
    assert complaint(attempt(site, most)) is None


@pytest.mark.parametrize("name", LIMITS)
def test_one_more_is_refused_with_the_limit(site, name):
    most, attempt = LIMITS[name]
    words = complaint(attempt(site, most + 1)).replace(",", "")
    assert str(most) in words or f"{most // KIB} KiB" in words


def test_every_limit_that_the_api_lists_is_tried():
    stated = {name.lower() for name in vars(limits) if name.isupper()}
    assert stated - TRIED_WITH_DEFINITIONS - TRIED_WITH_THE_CLOCK <= {name.split()[0] for name in LIMITS}
