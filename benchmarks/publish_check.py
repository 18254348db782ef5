"""The publish check of 200 nodes in 30 parallel branches, with choices and back edges."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, in_turns, ms
from signoff_core.checks import check_specification
from signoff_core.model.exact import JsonObject

BRANCHES = 30
NODES = 200


def specification() -> JsonObject:
    nodes: list[JsonObject] = []
    edges: list[JsonObject] = []

    def node(node_id: str, shape: str, **data: object) -> str:
        nodes.append({"id": node_id, "shape": f"wf-{shape}", "data": data})
        return node_id

    def approval(node_id: str, **data: object) -> str:
        return node(node_id, "approval", assigneeRule="role:reviewer", **data)

    def edge(source: str, target: str, **data: object) -> None:
        edges.append({"id": f"edge{len(edges)}", "source": source, "target": target, "data": data})

    start, first, fork = node("start", "start"), approval("first"), node("fork", "parallel")
    last = join = node("join", "parallel")
    edge(start, first)
    edge(first, fork)
    for n in range(BRANCHES):
        review, choice = approval(f"review{n}", rejectPolicy="return:start"), node(f"choice{n}", "condition")
        large, small, sign = approval(f"large{n}"), approval(f"small{n}"), approval(f"sign{n}")
        notice = node(f"notice{n}", "cc", recipients=["role:audit"])
        edge(choice, large, condition=f"amount > {1000 * n}", order=1)
        for source, target in [(fork, review), (review, choice), (choice, small), (large, sign), (small, sign)]:
            edge(source, target)
        edge(sign, notice)
        edge(notice, join)
        # Back within the branch, to before the fork, and to the fork itself.
        for source, target in [(large, review), (small, first), (sign, fork)]:
            edge(source, target, edgeType=2)
    while len(nodes) < NODES - 1:
        step = approval(f"final{len(nodes)}")
        edge(last, step)
        edge(step, join, edgeType=2)
        last = step
    edge(last, node("end", "end"))
    schema = {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number"}}}
    return {
        "schema_version": 1,
        "input_type": {"kind": "OBJECT", "schema": schema},
        "body": {"graph": {"nodes": nodes, "edges": edges}},
    }


def check_once() -> float:
    document = specification()
    began = time.perf_counter()
    report = check_specification(document)
    elapsed = time.perf_counter() - began
    if report.problems:
        raise RuntimeError(f"The benchmark's graph was refused: {report.problems[0].message}")
    return elapsed


def measure(directory: Path) -> Iterator[Figure]:
    def in_a_new_process() -> float:
        """It includes loading the schema and condition parsers."""
        return float(subprocess.check_output([sys.executable, "-m", __name__]))

    cold, warm = in_turns(in_a_new_process, check_once, rounds=5)
    name = f"Publish check: {NODES} nodes, {BRANCHES} parallel branches, back edges"
    yield Figure(name, f"{ms(cold)} cold, {ms(warm)} warm", "", "", "at most 1 s", cold <= 1)


if __name__ == "__main__":
    print(check_once())
