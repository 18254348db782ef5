"""What the publish checks found, for a person to act on."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import UNSET

from signoff_core.model import exact
from signoff_core.model.problems import Problem


def describe(problems: Sequence[Problem], kind: str = "Problem", titles: Mapping[str, str] = {}) -> Iterator[str]:
    """`titles` are those of the nodes, by id."""

    def named(node: str) -> str:
        return f"{node} ({titles[node]})" if titles.get(node, node) != node else node

    for problem in problems:
        node = f" at node {named(problem.node_id)}" if problem.node_id else ""
        edge = f" on edge {problem.edge_id}" if problem.edge_id else ""
        yield f"{kind}{node}{edge} [{problem.code}]"
        yield f"  {problem.message}"
        if problem.path:
            yield f"  Path: {' -> '.join(map(named, problem.path))}"
        if problem.sample is not UNSET:
            yield f"  Sample input: {exact.dumps(problem.sample).decode()}"
