"""Graphs in one line, such as `S>F F>A1,A2 A1>J A2>J J>E A1!S`.

`>` draws an edge and `!` a Rejected one. A node's first letter gives its kind. The gateway `G1` takes its first edge
when the field `G1` is 0, its second when it is 1, and its last by default.
"""

import re
from collections import Counter

from signoff_core.checks import check_specification

KINDS = {
    "S": ("wf-start", {}),
    "E": ("wf-end", {}),
    "X": ("wf-end", {"outcome": "rejected"}),
    "Y": ("wf-end", {"outcome": "approved"}),
    "A": ("wf-approval", {"assigneeRule": "user:ann"}),
    "O": ("wf-approval", {"approveType": "auto-approve"}),
    "N": ("wf-approval", {"approveType": "auto-reject"}),
    "G": ("wf-condition", {}),
    "F": ("wf-parallel", {}),
    "J": ("wf-parallel", {}),
    "C": ("wf-cc", {"recipients": ["user:bob"]}),
    "T": ("wf-timer", {"delayMinutes": 5}),
    "W": ("wf-task", {"queue": "jobs"}),
    "P": ("wf-subprocess", {"definitionId": "child"}),
}


def sketch(text, **data):
    """A specification. `data` adds settings by node id, or by edge id, which is `source_target`."""
    links = []
    for chain in text.split():
        parts = re.split(r"([>!])", chain)
        for sources, sign, targets in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            links += [(source, sign, target) for source in sources.split(",") for target in targets.split(",")]
    nodes = [
        {"id": name, "shape": KINDS[name[0]][0], "data": KINDS[name[0]][1] | data.get(name, {})}
        for name in dict.fromkeys(re.findall(r"\w+", text))
    ]
    edges, drawn, degree = [], Counter(), Counter(source for source, _, _ in links)
    for source, sign, target in links:
        settings = {"edgeType": 2} if sign == "!" else {}
        if source[0] == "G" and drawn[source] < degree[source] - 1:
            settings |= {"condition": f"{source} == {drawn[source]}", "order": drawn[source]}
        name = f"{source}_{target}" + "_" * drawn[source, target]
        drawn.update([source, (source, target)])
        edges.append({"id": name, "source": source, "target": target, "data": settings | data.get(name, {})})
    return {"schema_version": 1, "input_type": {"kind": "OBJECT"}, "body": {"graph": {"nodes": nodes, "edges": edges}}}


def check(text, **data):
    return check_specification(sketch(text, **data))


def found(problems):
    """Each problem's code, with its edge or else its node."""
    return [(problem.code, problem.edge_id or problem.node_id) for problem in problems]
