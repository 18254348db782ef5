"""What the tests of definitions share."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.support.graphs import Graph

V1 = "/v1/workflow-definitions"
DESIGNS = "/workflow-definitions"
READ, PUBLISH = "workflows:definitions:read", "workflows:definitions:publish"

ECHO = {
    "schema_version": 1,
    "input_type": {"kind": "STRING"},
    "timeout_ms": 60000,
    "failure_policy": "REVIEW",
    "body": {"output_type": {"kind": "STRING"}, "output": {"kind": "REFERENCE", "reference": {"source": "input"}}},
}


def release(specification=ECHO, version="v1", reason="first release"):
    if isinstance(specification, Graph):
        specification = specification.specification()
    return {"version": version, "reason": reason, "specification": specification}


def one_step(rule="ann", **data):
    return Graph().approval("A", rule, **data).line()


def worker(queue):
    return Graph().node("work", "task", queue=queue).line()


def calling(child, **data):
    return Graph().node("call", "subprocess", definitionId=child, **data).line()


def fields(*required, **types):
    properties = {name: kind if isinstance(kind, dict) else {"type": kind} for name, kind in types.items()}
    return {"type": "object", "required": list(required), "properties": properties}


def create(caller, name="flow", **more):
    return caller.post(V1, {"name": name, **more}).data["definition"]


def draw(caller, graph=None, code="flow", **more):
    drawn = {"definitionJson": graph.drawing()} if graph else {}
    return caller.post(DESIGNS, {"name": code.title(), "code": code, **drawn, **more}).data


def problems(answer):
    """The code and node of each problem in a refused publication."""
    assert answer.status == 400, answer.content
    details = answer.json["error"]["details"] if "error" in answer.json else answer.json["data"]
    return [(problem["code"], problem.get("node_id")) for problem in details["problems"]]


def audited(site, action, category="definition"):
    return site.items(f"/v1/audit?category={category}&action={action}")


def designer(site, user_id, permissions=(READ, PUBLISH)):
    """Give someone in the directory these permissions, and act as them."""
    site.hire([{"id": user_id, "name": user_id.title(), "permissions": list(permissions)}], [])
    return site.by(user_id)


def grant(caller, *grants, definition="flow"):
    """Each is `RIGHT subject`, with `deny` after it to deny."""
    stated = [dict(zip(("right", "subject", "effect"), text.split(), strict=False)) for text in grants]
    return caller.put(f"{V1}/{definition}/grants", {"grants": stated})


def at_once(count, call):
    ready = Barrier(count)

    def run(number):
        ready.wait()
        return call(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
