"""Random graphs that try, not always well, to honour a random policy."""

from tests.checks.random_graphs import draw
from tests.checks.sketch import sketch
from tests.conditions.drawing import SCHEMA, some_condition
from tests.support.graphs import REJECTED, Graph

FIELDS = ["amount", "amount", "urgent", "kind", "days"]


def _comparison(rng):
    amount = f"amount {rng.choice(['<', '<=', '>', '>='])} {rng.choice([100, 200])}"
    return rng.choice([amount, amount, amount, "urgent", "kind == 'gift'", "days > 2", "'boss' in $starter.roles"])


def some_specification(rng):
    return _Drawing(rng).specification()


def some_tangle(rng):
    """A graph of the soundness tests, with its odd loops and shared nodes, given conditions, edits and a policy."""
    draft, _ = draw(rng.getrandbits(32))
    specification = sketch(draft.text(), **draft.data)
    graph, when = specification["body"]["graph"], _comparison(rng)
    people = [node for node in graph["nodes"] if node["id"][0] == "A"]
    for node in graph["nodes"]:
        data = node["data"]
        if node in people:
            data |= {"assigneeRule": f"user:u-{node['id']}"} | (
                {"skipWhen": f"!({when})"} if "skipWhen" in data else {}
            )
            data |= {"fieldPermissions": {rng.choice(FIELDS): "write"}} if rng.random() < 0.3 else {}
        elif "recipients" in data:
            data["recipients"] = ["user:bob"]
    for edge in graph["edges"]:
        if "condition" in edge["data"]:
            edge["data"]["condition"] = rng.choice([when, f"!({when})", _comparison(rng)])
    policy = {"name": "P", "when": when, "require": [rng.choice(people or graph["nodes"])["id"]]}
    return specification | {"input_type": {"kind": "OBJECT", "schema": SCHEMA}, "settings": {"policies": [policy]}}


class _Drawing:
    def __init__(self, rng):
        self.rng, self.graph = rng, Graph()
        self.when = self.condition()
        self.deciders = []

    def specification(self):
        rng, graph = self.rng, self.graph
        graph.chain("start", self.block(3, "end", guarded=True))
        for node_id in self.deciders:
            if rng.random() < 0.2:
                graph.edge(node_id, rng.choice(graph.nodes[1:])["id"], edgeType=REJECTED)
        graph.nodes[1]["data"] = {"outcome": "approved"} if rng.random() < 0.3 else {}
        settings = {"policies": [{"name": "P", "when": self.when, "require": ["R"]}]}
        settings["material_fields"] = [field for field in ("amount", "urgent") if rng.random() < 0.25]
        if rng.random() < 0.3:
            del settings["material_fields"]
        return graph.specification(schema=SCHEMA, settings=settings)

    def condition(self):
        return some_condition(self.rng, 1, _comparison)

    def add(self, shape, **data):
        node_id = f"n{len(self.graph.nodes)}"
        self.graph.node(node_id, shape, **data)
        return node_id

    def block(self, depth, after, *, guarded=False):
        """Draw something that leads to `after`, holding the required node if `guarded`, and give its first node."""
        rng, graph = self.rng, self.graph
        kind = rng.choice(["step", "series", "series", "choice", "fork", "loop"]) if depth else "step"
        one, other = rng.sample([guarded, False], 2)
        if kind == "series":
            return self.block(depth - 1, self.block(depth - 1, after, guarded=one), guarded=other)
        if kind == "choice":
            merge = self.merge(after)
            return self.choice(self.condition(), *(self.block(depth - 1, merge, guarded=g) for g in (one, other)))
        if kind == "fork":
            fork, join = self.add("parallel"), self.add("parallel")
            for holds_it in (one, other):
                graph.edge(fork, self.block(depth - 1, self.merge(join), guarded=holds_it))
            graph.edge(join, after)
            return fork
        if kind == "loop":
            review = self.approval(self.add("approval"), after)
            self.deciders.remove(review)
            first = self.block(depth - 1, review, guarded=guarded)
            graph.edge(review, first, edgeType=REJECTED)
            return first
        return self.required(after) if guarded else self.step(after)

    def merge(self, after):
        node_id = self.add("condition")
        self.graph.edge(node_id, after)
        return node_id

    def choice(self, condition, then, otherwise):
        node_id = self.add("condition")
        self.graph.edge(node_id, then, condition=condition, order=1).edge(node_id, otherwise)
        return node_id

    def required(self, after):
        self.graph.node("R", "approval")
        self.approval("R", after)
        test = self.rng.choice([None, self.when, self.when, f"({self.when}) || ({self.condition()})", self.condition()])
        return self.choice(test, "R", after) if test else "R"

    def step(self, after):
        rng = self.rng
        field = rng.choice(["amount", "urgent"])
        match rng.randrange(10):
            case 0:
                node_id = self.add("task", queue="q", outputField=field)
            case 1:
                node_id = self.add("subprocess", definitionId="child", outputs={field: field})
                self.deciders.append(node_id)
            case 2:
                node_id = self.add("timer", delayMinutes=5)
            case 3:
                node_id = self.add("approval", approveType="auto-approve")
            case _:
                return self.approval(self.add("approval"), after)
        self.graph.edge(node_id, after)
        return node_id

    def approval(self, node_id, after):
        rng = self.rng
        data = next(node["data"] for node in self.graph.nodes if node["id"] == node_id)
        data["assigneeRule"] = f"user:u-{node_id}"
        for chance, keys in [
            (0.3, {"fieldPermissions": {rng.choice(FIELDS): "write"}}),
            (0.15, {"skipWhen": rng.choice([self.condition(), f"!({self.when})"])}),
            (0.06, {"timeoutMinutes": 5, "timeoutAction": "approve"}),
            (0.04, {"emptyAssignee": "approve"}),
            (0.04, {"selfApproval": "skip"}),
        ]:
            data.update(keys if rng.random() < chance else {})
        self.graph.edge(node_id, after)
        self.deciders.append(node_id)
        return node_id
