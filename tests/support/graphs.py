"""A small builder for test graphs."""

from itertools import pairwise

from signoff_core.model.specification import Frozen, normalise_specification, read_specification
from signoff_core.process.compiler import compile_process

APPROVED, REJECTED = 1, 2


class Graph:
    """Starts with the nodes `start` and `end`. Every method gives the graph back, so calls chain."""

    def __init__(self):
        self.nodes, self.edges = [], []
        self.node("start", "start").node("end", "end")

    def node(self, node_id, shape, **data):
        self.nodes.append({"id": node_id, "shape": f"wf-{shape}", "x": 0, "y": 0, "data": data})
        return self

    def approval(self, node_id, rule, **data):
        """A rule with no colon that is not a keyword names users: `"ann,bob"`."""
        is_rule = ":" in rule or rule.startswith(("starter", "approver-choice"))
        return self.node(node_id, "approval", assigneeRule=rule if is_rule else f"user:{rule}", **data)

    def parallel(self, *node_ids):
        for node_id in node_ids:
            self.node(node_id, "parallel")
        return self

    def edge(self, source, target, **data):
        self.edges.append({"id": f"e{len(self.edges) + 1}", "source": source, "target": target, "data": data})
        return self

    def chain(self, *node_ids):
        for source, target in pairwise(node_ids):
            self.edge(source, target)
        return self

    def line(self):
        """Join the nodes in the order in which they were added, from the start to the end."""
        return self.chain("start", *(node["id"] for node in self.nodes[2:]), "end")

    def drawing(self):
        return {"nodes": self.nodes, "edges": self.edges}

    def specification(self, *, schema=None, body=None, **keys):
        input_type = {"kind": "OBJECT", **({"schema": schema} if schema else {})}
        return {
            "schema_version": 1,
            "input_type": input_type,
            "body": {"graph": self.drawing(), **(body or {})},
            **keys,
        }


def compiled(specification, frozen=None):
    """The process, without the publish checks."""
    document = normalise_specification(specification)
    process, problems = compile_process(read_specification(document), frozen or Frozen())
    assert not problems, problems
    return process


def one_step(rule="ann", **settings):
    return Graph().approval("A", rule, **settings).line()


def forked(**second_branch):
    """start → S → (A ∥ B) → C → end, for sam, ann, bob and cat."""
    graph = Graph().approval("S", "sam").parallel("fork", "join").approval("A", "ann")
    graph.approval("B", "bob", **second_branch).approval("C", "cat")
    return graph.chain("start", "S", "fork", "A", "join", "C", "end").chain("fork", "B", "join")
