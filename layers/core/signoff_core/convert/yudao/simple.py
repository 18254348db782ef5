"""The Simple model's tree, walked into steps and links."""

from typing import TypeVar

from signoff_core.convert import vocabulary
from signoff_core.convert.forks import Branch, close_fork
from signoff_core.convert.reads import reads_by_field
from signoff_core.convert.report import MODEL, Unsupported, excerpt
from signoff_core.convert.sketch import CHOICE, END, PARALLEL, START, Link, Sketch, Step
from signoff_core.convert.yudao import approver, automatic, models
from signoff_core.convert.yudao.branch_conditions import condition_of
from signoff_core.convert.yudao.candidates import unknown_code
from signoff_core.convert.yudao.envelope import Envelope
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg

N = TypeVar("N", bound=models.Node)

_SERVER_START, _END, _INITIATOR, _APPROVER, _CC, _DELAY, _TRIGGER, _CHILD = 0, 1, 10, 11, 12, 14, 15, 20
_EXCLUSIVE, _PARALLEL, _INCLUSIVE, _ROUTER = 51, 52, 53, 54
_WRITE = 2


def read_simple(sketch: Sketch, envelope: Envelope) -> None:
    root = envelope.simple_model
    while _is_node(root) and _type_of(root) == _SERVER_START:
        root = root.get("childNode")
    if not _is_node(root):
        raise InvalidArgument(msg("convert.no_root"))
    walker = _Walker(sketch, envelope)
    first = [] if _type_of(root) == _INITIATOR else [sketch.link(sketch.invent("start", START, "Start").id)]
    if loose := walker.chain(root, first):
        # The chain that a branch's end node cut short has no end of its own.
        end = next(iter(sketch.shaped(END)), None) or sketch.invent("EndEvent", END, "End")
        for link in loose:
            link.lead_to(end.id)
    for link in sketch.links:
        if link.target not in sketch.steps:
            sketch.report.blocked(link.source, msg("convert.leads_nowhere", target=excerpt(link.target)))
    # A rejection in yudao ends the request where it is made, so whatever reaches an end was approved.
    for end in sketch.shaped(END):
        end.data["outcome"] = "approved"
    _protect_fields(sketch, walker.closed_to_starter)


def _protect_fields(sketch: Sketch, closed_to_starter: set[str]) -> None:
    """A field that steers the request is not the starter's to set if the model says so, or if it holds a verdict."""
    for name in dict.fromkeys(path[0] for path in reads_by_field(sketch)):
        writers = [step for step in sketch.steps.values() if step.writes(name)]
        verdict = vocabulary.verdict_of_name(name) is not None or vocabulary.names_decision(name)
        if writers and (verdict or name in closed_to_starter):
            sketch.protect(name)
            sketch.report.changed(writers[0].id, msg("convert.not_the_starters", field=name))


def _is_node(value: Json) -> bool:
    return isinstance(value, dict) and value.get("id") not in (None, "")


def _type_of(node: JsonObject) -> int | None:
    code = str(node.get("type"))
    return int(code) if code.isdecimal() and len(code) < 4 else None


class _Walker:
    """Each method takes the links that are still loose, and returns those that it leaves loose."""

    def __init__(self, sketch: Sketch, envelope: Envelope) -> None:
        self.sketch, self.envelope = sketch, envelope
        self.closed_to_starter: set[str] = set()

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
            self.sketch.report.dropped(loose[0].source if loose else MODEL, msg("convert.follower_without_id"))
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
            permissions = self._read(node, models.Initiator).fields_permission
            self.closed_to_starter = {each.field for each in permissions if each.permission != _WRITE}
            self.sketch.report.left_out(step.id, ["fieldsPermission"] if self.closed_to_starter else [])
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
            raise unknown_code("type", node.get("type"))

    def _branches(self, step: Step, block: models.Branches) -> list[Link]:
        heads = [self._read(head, models.Head) for head in block.condition_nodes if _is_node(head)]
        if not heads:
            raise Unsupported(msg("convert.no_branches"))
        if block.type != _PARALLEL and sum(head.condition_setting.default_flow for head in heads) != 1:
            self.sketch.report.blocked(step.id, msg("convert.one_default"))
        branches = []
        for head in heads:
            link = self.sketch.link(step.id, link_id=self.sketch.claim(str(head.id)))
            link.label = head.name
            self.sketch.report.name(link.id, head.name)
            link.default = block.type != _PARALLEL and head.condition_setting.default_flow
            if block.type != _PARALLEL and not link.default:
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
            link = self.sketch.link(step.id, str(route.node_id))
            self.sketch.report.name(link.id, step.title)
            link.condition = condition_of(self.sketch, link.id, route)
        onward = self.sketch.link(step.id)
        onward.default = True
        return [onward]

    def _read(self, node: JsonObject, kind: type[N]) -> N:
        return models.read(node, kind, self.sketch.report, str(node["id"]))
