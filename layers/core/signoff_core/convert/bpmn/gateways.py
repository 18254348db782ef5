"""BPMN's ways of splitting and joining, rewritten so that only a parallel node does either."""

from collections.abc import Iterable

from signoff_core.conditions import tree
from signoff_core.convert import vocabulary
from signoff_core.convert.forks import Branch, close_fork
from signoff_core.convert.overlap import exclude_each_other
from signoff_core.convert.report import Unsupported
from signoff_core.convert.routes import forward_links, reachable
from signoff_core.convert.sketch import CHOICE, END, INCLUSIVE, PARALLEL, PASSAGE, START, Link, Sketch, Step, field_name
from signoff_core.model.messages import msg


def spell_out(sketch: Sketch) -> None:
    """Draw the gateways and ends that BPMN lets a model imply."""
    for step in list(sketch.steps.values()):
        exits = sketch.leaving(step.id)
        if not exits and step.shape != END:
            sketch.link(step.id, sketch.invent(f"{step.id}_end", END, "End").id)
        elif step.shape == PARALLEL:
            for link in exits:
                if link.condition is not None:
                    sketch.report.dropped(link.id, msg("convert.condition_on_parallel"))
                link.condition, link.default = None, False
        elif step.shape == CHOICE:
            if sum(link.condition is None for link in exits) > 1:
                _give_conditions(sketch, step, exits)
            elif any(link.condition is None and not link.default for link in exits[:-1]):
                sketch.report.changed(step.id, msg("convert.default_last"))
        elif _splits(exits) and (step.shape != INCLUSIVE or len(sketch.entering(step.id)) > 1):
            split = sketch.invent(f"{step.id}_split", INCLUSIVE, step.title or "Split")
            for link in exits:
                link.lead_from(split.id)
            sketch.link(step.id, split.id)


def _give_conditions(sketch: Sketch, gateway: Step, exits: list[Link]) -> None:
    """A gateway that is only drawn, with labels for conditions, tests which of its branches someone chose."""
    drawn_only = all(link.condition is None for link in exits)
    title = gateway.title or ""
    judged = any(vocabulary.verdict_of_option(link.label) is not None for link in exits)
    if drawn_only and (judged or vocabulary.verdict_of_name(title) is not None):
        field = tree.Field((field_name(gateway.id, "decision"),))
        labels = [" ".join((link.label or "").split()) for link in exits]
        for link, label in zip(exits, labels, strict=True):
            link.condition = tree.Compare(
                "==", field, tree.Const(label if labels.count(label) == 1 and label else link.id)
            )
            link.default = False
        return
    for link in [link for link in exits if link.condition is None and not link.default]:
        question = msg("convert.ask_condition", reason=msg("convert.branch_without_condition"))
        condition = sketch.questions.condition("condition", link.id, question)
        link.condition = None if condition == tree.Truth(True) else condition


def remove_passages(sketch: Sketch) -> None:
    for step in sketch.shaped(PASSAGE):
        arrivals, (onward,) = sketch.entering(step.id), sketch.leaving(step.id)
        if onward.target == step.id or (
            len(arrivals) > 1 and sketch.steps[onward.target].shape in (PARALLEL, INCLUSIVE)
        ):
            # Alternatives that meet here must still reach a join by one edge.
            step.shape = CHOICE
            continue
        for link in arrivals:
            link.lead_to(onward.target)
            link.label = link.label or onward.label
            link.verdict = link.verdict if onward.verdict is None or link.verdict is False else onward.verdict
        sketch.remove(step.id)


def remove_unreachable(sketch: Sketch, timers: Iterable[str] = ()) -> None:
    leaving = {step_id: sketch.leaving(step_id) for step_id in sketch.steps}
    live = reachable(
        [*(start.id for start in sketch.shaped(START)), *(each for each in timers if each in leaving)], leaving
    )
    for step_id in [step_id for step_id in sketch.steps if step_id not in live]:
        if sketch.steps[step_id].shape not in (END, PASSAGE):
            sketch.report.withdraw(step_id)
            sketch.report.dropped(step_id, msg("convert.unreachable"))
        sketch.remove(step_id)


def rewrite_inclusive(sketch: Sketch) -> None:
    # Inner blocks come later in the order, and are closed first.
    for step_id in reversed(list(forward_links(sketch))):
        step = sketch.steps[step_id]
        if step.shape in (INCLUSIVE, PARALLEL) and _splits(sketch.leaving(step_id)):
            with sketch.report.about(step_id):
                _rewrite(sketch, step)
    # What is left joins alternatives. If it does not, the publish check shows the two tokens.
    for step in sketch.shaped(INCLUSIVE):
        step.shape = CHOICE


def _splits(exits: list[Link]) -> bool:
    return len(exits) > 1 or any(link.condition is not None for link in exits)


def _rewrite(sketch: Sketch, split: Step) -> None:
    heads = sketch.leaving(split.id)
    conditions = [head.condition for head in heads if head.condition is not None]
    if all(head.condition is not None or head.default for head in heads) and exclude_each_other(conditions):
        split.shape = CHOICE
        return
    join, branches = _block(sketch, heads)
    if join is not None and join.shape != INCLUSIVE:
        if conditions:
            raise Unsupported(msg("convert.branches_meet", step=sketch.report.title_of(join.id)))
        join, branches = None, [Branch(head, []) for head in heads]
    split.shape = PARALLEL
    if join is not None:
        join = _own_join(sketch, join, branches)
    close_fork(sketch, split.id, branches, join.id if join else None)


def _block(sketch: Sketch, heads: list[Link]) -> tuple[Step | None, list[Branch]]:
    """Where the branches meet again, if they do before an end."""
    forward = forward_links(sketch)
    regions = [reachable([head.target], forward) if head in forward[head.source] else set() for head in heads]
    meets = (s for s in forward if sketch.steps[s].shape != END and sum(s in region for region in regions) > 1)
    join = next(meets, None)
    if join is None:
        return None, [Branch(head, []) for head in heads]
    branches = [
        Branch(head, [link for link in sketch.entering(join) if link is head or _within(link, region, join, forward)])
        for head, region in zip(heads, regions, strict=True)
    ]
    if sketch.steps[join].shape == INCLUSIVE and not all(branch.tails for branch in branches):
        raise Unsupported(msg("convert.some_branches_reach", step=sketch.report.title_of(join)))
    return sketch.steps[join], branches


def _within(link: Link, region: set[str], join: str, forward: dict[str, list[Link]]) -> bool:
    return link.source in region and link.source != join and link in forward[link.source]


def _own_join(sketch: Sketch, join: Step, branches: list[Branch]) -> Step:
    """The gateway itself, or one in front of it where it also joins an outer block."""
    if sum(len(branch.tails) for branch in branches) < len(sketch.entering(join.id)):
        outer, join = join, sketch.invent(f"{branches[0].head.source}_join", PARALLEL, "Join")
        sketch.link(join.id, outer.id)
    join.shape = PARALLEL
    return join
