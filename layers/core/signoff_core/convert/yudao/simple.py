"""The Simple model's tree, walked into steps and links."""

from typing import TypeVar

from signoff_core.convert.forks import Branch, close_fork
from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import CHOICE, END, PARALLEL, START, Link, Sketch, Step
from signoff_core.convert.yudao import approver, automatic, models
from signoff_core.convert.yudao.branch_conditions import condition_of
from signoff_core.convert.yudao.envelope import Envelope
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject

N = TypeVar("N", bound=models.Node)

_SERVER_START, _END, _INITIATOR, _APPROVER, _CC, _DELAY, _TRIGGER, _CHILD = 0, 1, 10, 11, 12, 14, 15, 20
_EXCLUSIVE, _PARALLEL, _INCLUSIVE, _ROUTER = 51, 52, 53, 54


def read_simple(sketch: Sketch, envelope: Envelope) -> None:
    root = envelope.simple_model
    while _is_node(root) and _type_of(root) == _SERVER_START:
        root = root.get("childNode")
    if not _is_node(root):
        raise InvalidArgument("The Simple model has no root node with an id")
    walker = _Walker(sketch, envelope)
    first = [] if _type_of(root) == _INITIATOR else [sketch.link(sketch.invent("start", START, "Start").id)]
    if loose := walker.chain(root, first):
        # The chain that a branch's end node cut short has no end of its own.
        end = next(iter(sketch.shaped(END)), None) or sketch.invent("EndEvent", END, "End")
        for link in loose:
            link.lead_to(end.id)
    for link in sketch.links:
        if link.target not in sketch.steps:
            sketch.report.blocked(link.source, f"It leads to {link.target!r}, which is not a node")


def _is_node(value: Json) -> bool:
    return isinstance(value, dict) and value.get("id") not in (None, "")


def _type_of(node: JsonObject) -> int | None:
    code = str(node.get("type"))
    return int(code) if code.isdecimal() and len(code) < 4 else None


class _Walker:
    """Each method takes the links that are still loose, and returns those that it leaves loose."""

    def __init__(self, sketch: Sketch, envelope: Envelope) -> None:
        self.sketch, self.envelope = sketch, envelope

    def chain(self, node: Json, loose: list[Link]) -> list[Link]:
        while _is_node(node):
            node_id = str(node["id"])
            if _type_of(node) == _END and node_id in self.sketch.steps and self.sketch.steps[node_id].shape == END:
                step = self.sketch.steps[node_id]
            else:
                title = node.get("name") if isinstance(node.get("name"), str) else None
                step = self.sketch.add(Step(self.sketch.claim(node_id), CHOICE, title))
            for link in loose:
                link.lead_to(step.id)
            loose = []
            with self.sketch.report.about(step.id):
                loose = self._enter(step, node)
            node = node.get("childNode")
        if node:
            self.sketch.report.dropped(
                loose[0].source if loose else "(model)", "What follows it has no id, so no effect"
            )
        return loose

    def _enter(self, step: Step, node: JsonObject) -> list[Link]:
        kind = _type_of(node)
        if kind == _END:
            step.shape = END
            return []
        if kind in (_EXCLUSIVE, _PARALLEL, _INCLUSIVE):
            return self._branches(step, self._read(node, models.Branches))
        if kind == _ROUTER:
            return self._router(step, self._read(node, models.Router))
        self._configure(step, node, kind)
        return [self.sketch.link(step.id)]

    def _configure(self, step: Step, node: JsonObject, kind: int | None) -> None:
        if kind == _INITIATOR:
            step.shape = START
            self._read(node, models.Node)
        elif kind in (_APPROVER, approver.HANDLER):
            approver.make_approval(self.sketch, step, self._read(node, models.Approver), self.envelope)
        elif kind == _CC:
            approver.make_copy(self.sketch, step, self._read(node, models.Audience))
        elif kind == _DELAY:
            automatic.make_delay(self.sketch, step, self._read(node, models.Delay).delay_setting)
        elif kind == _TRIGGER:
            automatic.make_trigger(self.sketch, step, self._read(node, models.Trigger).trigger_setting)
        elif kind == _CHILD:
            automatic.make_child(self.sketch, step, self._read(node, models.Child).child_process_setting)
        else:
            raise Unsupported(f"The node type {node.get('type')!r} is unknown")

    def _branches(self, step: Step, block: models.Branches) -> list[Link]:
        heads = [self._read(head, models.Head) for head in block.condition_nodes if _is_node(head)]
        if not heads:
            raise Unsupported("It has no branches")
        if block.type != _PARALLEL and sum(head.condition_setting.default_flow for head in heads) != 1:
            self.sketch.report.blocked(step.id, "Exactly one of its branches must be the default")
        branches = []
        for head in heads:
            link = self.sketch.link(step.id, link_id=self.sketch.claim(str(head.id)))
            link.label = head.name
            link.default = block.type != _PARALLEL and head.condition_setting.default_flow
            if block.type != _PARALLEL and not link.default:
                with self.sketch.report.about(link.id):
                    link.condition = condition_of(self.sketch, link.id, head.condition_setting)
            branches.append(Branch(link, self.chain(head.child_node, [link])))
        if block.type == _EXCLUSIVE:
            return [tail for branch in branches for tail in branch.tails]
        step.shape = PARALLEL
        join = self.sketch.invent(f"{step.id}_join", PARALLEL, step.title or "Join")
        close_fork(self.sketch, step.id, branches, join.id)
        return [self.sketch.link(join.id)]

    def _router(self, step: Step, router: models.Router) -> list[Link]:
        for route in router.router_groups:
            self.sketch.link(step.id, str(route.node_id)).condition = condition_of(self.sketch, step.id, route)
        onward = self.sketch.link(step.id)
        onward.default = True
        return [onward]

    def _read(self, node: JsonObject, kind: type[N]) -> N:
        return models.read(node, kind, self.sketch.report, str(node["id"]))
