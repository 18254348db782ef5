"""Approve and reject, which plain BPMN spells as a variable that a gateway tests after the task.

A variable with one approving and one refusing value becomes the task's two edges. Any other stays a field, which the
task must fill in and the starter cannot.
"""

from signoff_core.conditions import Expr, tree
from signoff_core.convert import vocabulary
from signoff_core.convert.bpmn import branches, gateways, verdicts
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.bpmn.verdicts import OTHER, Decision, Value
from signoff_core.convert.forks import any_of
from signoff_core.convert.reads import moved, reads_by_field
from signoff_core.convert.routes import Routes, reachable
from signoff_core.convert.sketch import (
    APPROVAL,
    CHOICE,
    END,
    INCLUSIVE,
    PARALLEL,
    PASSAGE,
    SUBPROCESS,
    WORK,
    Link,
    Sketch,
    Step,
    field_name,
)
from signoff_core.model.exact import with_whole_numbers
from signoff_core.model.messages import msg
from signoff_core.process.nodes import EdgeType


def fold_decisions(reading: Reading) -> None:
    sketch = reading.sketch
    verdicts.mark_branches(reading)
    for rewrite in (_fold, _fold_across_join, _keep):
        for path in reading.decisions:
            reads = [read for read in reads_by_field(sketch).get(path, []) if read.link or path not in reading.reused]
            for decision in verdicts.decisions_on(Routes(sketch), path, reads):
                routes = Routes(sketch)
                # An earlier rewrite may have removed a test.
                decision.reads = [read for read in decision.reads if read.link is None or read.link in sketch.links]
                if decision.gateways:
                    rewrite(reading, routes, decision, verdicts.values_of(routes, decision))
    _forget_unread(reading)
    gateways.remove_passages(sketch)


def state_rejections(sketch: Sketch) -> None:
    """A task with no way to refuse keeps none."""
    for task in [step for step in sketch.shaped(APPROVAL) if step.plain]:
        rejects = any(link.kind is EdgeType.REJECTED for link in sketch.leaving(task.id))
        if not rejects and task.data.get("timeoutAction") != "reject":
            task.data["rejectPolicy"] = "forbid"
            if not task.verdicts and not task.fills_in:
                sketch.report.changed(task.id, msg("convert.only_approve"))


def _two_way(routes: Routes, decision: Decision, values: dict[Value, bool]) -> bool:
    """Whether the tasks' own approval and rejection can carry all that the variable says."""
    free = all(task.plain and len(routes.leaving[task.id]) == 1 for task in decision.tasks)
    only_tested = all(read.link for read in decision.reads)
    return free and only_tested and not decision.bare and sorted(values.values()) == [False, True]


def _fold(reading: Reading, routes: Routes, decision: Decision, values: dict[Value, bool]) -> None:
    """The automatic steps up to the last test are copied: the first set follows approval, and the second rejection."""
    sketch, between = reading.sketch, [step for step in routes.steps.values() if step.id in decision.between]
    waits = any(step.shape in (APPROVAL, SUBPROCESS, PARALLEL) or _is_join(routes, step) for step in between)
    if waits or not _two_way(routes, decision, values):
        return
    yes, no = sorted(values, key=lambda value: not values[value])
    region = list(dict.fromkeys(step.id for step in (*between, *decision.gateways)))
    copies = sketch.copy(region, "rejected")
    routes = Routes(sketch)
    for gateway in decision.gateways:
        _settle(sketch, routes, gateway, decision.path, yes)
        _settle(sketch, routes, sketch.steps[copies[gateway.id]], decision.path, no)
    for task in decision.tasks:
        _give_edges(sketch, task, decision, copies[routes.leaving[task.id][0].target])
    for step in [step for step in between if step.shape == WORK]:
        sketch.report.changed(step.id, msg("convert.runs_for_both", field=decision.path[0], copy=copies[step.id]))
    _prune(sketch, [*region, *copies.values()])


def _fold_across_join(reading: Reading, routes: Routes, decision: Decision, values: dict[Value, bool]) -> None:
    """A refusal that settles the gateway after a join need not wait for the other branches."""
    sketch, between = reading.sketch, [routes.steps[step_id] for step_id in decision.between]
    only_gateways = all(step.shape in (CHOICE, PARALLEL, INCLUSIVE, PASSAGE) for step in between)
    if not only_gateways or len(decision.gateways) > 1 or not _two_way(routes, decision, values):
        return
    (gateway,), (yes, no) = decision.gateways, sorted(values, key=lambda value: not values[value])
    exits = verdicts.exits_under(routes, gateway, decision.path, no)
    if list(exits.values()) != [None] or any(len(routes.leaving[step.id]) > 1 for step in between):
        return
    (refusal,) = exits
    tail = set() if routes.goes_back(refusal) else reachable([refusal.target], routes.forward)
    tail = {step_id for step_id in tail if routes.steps[step_id].shape != END}
    others = [link.target for link in routes.forward[gateway.id] if link is not refusal]
    if tail & reachable(others, routes.forward):
        return
    target = sketch.way_in(refusal)
    for task in decision.tasks:
        # Two branches may be refused at once, and two tokens must not meet at one step.
        used = any(link.kind is EdgeType.REJECTED for link in sketch.entering(target))
        own = (
            sketch.copy([s for s in dict.fromkeys([target, *routes.steps]) if s in tail or s == target], task.id)
            if used and tail
            else {}
        )
        _give_edges(sketch, task, decision, own.get(target, target))
        sketch.report.changed(task.id, msg("convert.refusal_does_not_wait"))
    _settle(sketch, routes, gateway, decision.path, yes)


def _is_join(routes: Routes, step: Step) -> bool:
    return step.shape == INCLUSIVE and len(routes.entering[step.id]) > 1


def _settle(sketch: Sketch, routes: Routes, gateway: Step, path: tree.Path, value: Value) -> None:
    """Leave the gateway only what it still has to test."""
    exits = verdicts.exits_under(routes, gateway, path, value)
    for link in routes.leaving[gateway.id]:
        sketch.report.withdraw_field(link.id, path[0])
    sketch.links = [link for link in sketch.links if link.source != gateway.id or link in exits]
    for link, rest in exits.items():
        link.condition = rest
    if not exits:
        end = sketch.invent(f"{gateway.id}_end", END, "Rejected")
        sketch.link(gateway.id, end.id).verdict = False
    if list(exits.values()) in ([], [None]):
        gateway.shape = PASSAGE
        sketch.report.withdraw(gateway.id)
        for link in exits:
            link.default = False


def _give_edges(sketch: Sketch, task: Step, decision: Decision, refused: str) -> None:
    (onward,) = sketch.leaving(task.id)
    onward.kind, onward.verdict = EdgeType.APPROVED, True
    _reject_to(sketch, task, refused)
    task.verdicts.discard(decision.path)
    if len(decision.path) == 1:
        task.data.get("fieldPermissions", {}).pop(decision.path[0], None)
    name = ".".join(decision.path)
    sketch.report.changed(task.id, msg("convert.became_verdict", field=name))
    if task.data.get("approvalMode", "any") != "any":
        sketch.report.changed(task.id, msg("convert.every_vote_counts", field=name))


def _reject_to(sketch: Sketch, task: Step, target: str) -> None:
    link = sketch.link(task.id, target, link_id=sketch.new_id(f"{task.id}_rejected"))
    link.kind, link.verdict, task.decides = EdgeType.REJECTED, False, not task.fills_in


def _prune(sketch: Sketch, step_ids: list[str]) -> None:
    """Remove those of the steps that only the other verdict reaches."""
    routes = Routes(sketch)
    roots = [step_id for step_id in routes.steps if step_id not in step_ids]
    live = {step.id for step in routes.walk(roots, lambda _: True)}
    for step_id in [step_id for step_id in step_ids if step_id not in live]:
        sketch.remove(step_id)


def _keep(reading: Reading, routes: Routes, decision: Decision, values: dict[Value, bool]) -> None:
    sketch, tasks = reading.sketch, [task for task in decision.tasks if decision.path in task.verdicts]
    refusing = [value for value, approves in values.items() if not approves]
    name = _own_field(reading, decision)
    named = verdicts.named_values(decision)
    if OTHER not in values and not isinstance(next(iter(values)), bool):
        sketch.declared[name].setdefault("enum", with_whole_numbers(named))
    for task in tasks:
        task.let_write(name, "required")
        task.decides |= bool(refusing) and not task.fills_in
        sketch.report.changed(task.id, msg("convert.verdict_in_field", field=name))
        if task.plain and len(decision.gateways) == 1:
            _offer_rejection(sketch, routes, task, decision, refusing)
    if refusing:
        _guard_ends(sketch, decision, name, values)
    for read in decision.reads:
        if read.link and read.link.condition:
            read.link.condition = moved(read.link.condition, decision.path, (name,))


def _own_field(reading: Reading, decision: Decision) -> str:
    """A later task must not overwrite the verdict on which an earlier gateway turned, so each decision has a field."""
    sketch, name = reading.sketch, field_name(*decision.path) if decision.path[1:] else decision.path[0]
    movable = all(read.link for read in decision.reads) and all(task.shape == APPROVAL for task in decision.tasks)
    if decision.path in reading.reused:
        name = field_name(name, decision.tasks[0].id)
    elif name in reading.verdict_fields and movable:
        shared, name = name, field_name(name, decision.tasks[0].id)
        sketch.declared[name] = dict(reading.verdict_fields[shared])
        for task in decision.tasks:
            task.data.get("fieldPermissions", {}).pop(shared, None)
    sketch.protect(name)
    reading.verdict_fields.setdefault(name, dict(sketch.declared[name]))
    return name


def _offer_rejection(sketch: Sketch, routes: Routes, task: Step, decision: Decision, refusing: list[Value]) -> None:
    """Where a refusal is one of the answers, the task's Reject button leads the same way."""
    (gateway,), onward = decision.gateways, routes.leaving[task.id]
    if [link.target for link in onward] != [gateway.id]:
        return
    for value in sorted(refusing, key=lambda value: vocabulary.plain_verdict(str(value)) is not False):
        exits = verdicts.exits_under(routes, gateway, decision.path, value)
        if list(exits.values()) == [None]:
            onward[0].kind = EdgeType.APPROVED
            _reject_to(sketch, task, sketch.way_in(*exits))
            return


def _guard_ends(sketch: Sketch, decision: Decision, name: str, values: dict[Value, bool]) -> None:
    """Where a refusing value could reach an end without meeting a branch that heeds it, test it before that end."""
    routes = Routes(sketch)
    field, named = tree.Field((name,)), verdicts.named_values(decision)
    for value in [value for value, approves in values.items() if not approves]:
        possible = {
            link for each in decision.gateways for link in verdicts.exits_under(routes, each, decision.path, value)
        }

        def follows(link: Link, possible: set[Link] = possible) -> bool:
            source = routes.steps[link.source]
            if source in decision.gateways:
                return link in possible and link.verdict is None
            return link.verdict is not False and (source in decision.tasks or not source.decides)

        reached = routes.walk([task.id for task in decision.tasks], follows)
        for end in [step for step in reached if step.shape == END and branches.verdict_of_end(step) is not False]:
            test = (
                tree.Not(any_of([_equals(field, each) for each in named])) if value == OTHER else _equals(field, value)
            )
            guard = sketch.invent(f"{end.id}_refused", CHOICE, "Refused?")
            for link in sketch.entering(end.id):
                link.lead_to(guard.id)
            refusal = sketch.link(guard.id, end.id)
            refusal.condition, refusal.verdict = tree.Logic("and", (tree.Compare("!=", field, tree.NULL), test)), False
            sketch.link(guard.id, end.id).default = True


def _equals(field: tree.Field, value: Value) -> Expr:
    return tree.Compare("==", field, tree.Truth(value) if isinstance(value, bool) else tree.Const(value))


def _forget_unread(reading: Reading) -> None:
    """A variable that became edges is no longer a field."""
    sketch = reading.sketch
    read = {path[0] for path in reads_by_field(sketch)}
    for name in {path[0] for path in reading.decisions} - read:
        if not any(step.writes(name) for step in sketch.steps.values()):
            sketch.declared.pop(name, None)
            sketch.required = [each for each in sketch.required if each != name]
            for step in sketch.steps.values():
                step.data.get("fieldPermissions", {}).pop(name, None)
    for step in sketch.steps.values():
        if step.data.get("fieldPermissions") == {}:
            del step.data["fieldPermissions"]
