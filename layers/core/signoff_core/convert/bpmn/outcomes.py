"""The outcome of each end, from the routes that reach it and from its name.

A request is *refused* from the moment that it takes a refusing link, until a task that decides approves it or it is
corrected and sent round again. No refused request may reach an approving end.
"""

from signoff_core.convert import vocabulary
from signoff_core.convert.bpmn import branches, gateways
from signoff_core.convert.bpmn.writers import is_task
from signoff_core.convert.routes import Routes, reachable
from signoff_core.convert.sketch import (
    APPROVAL,
    CHOICE,
    END,
    INCLUSIVE,
    PARALLEL,
    PASSAGE,
    SUBPROCESS,
    Link,
    Sketch,
    Step,
)
from signoff_core.model.messages import msg
from signoff_core.process.nodes import EdgeType


class Refusals:
    """Where a refused request can be, and where one that is not refused can."""

    def __init__(self, sketch: Sketch) -> None:
        self.routes = routes = Routes(sketch)
        self._afresh = set(filter(self._starts_afresh, sketch.links))
        self.first = [link for link in sketch.links if link.verdict is False and link not in self._afresh]
        self.refused = routes.walk([link.target for link in self.first], self.carries)
        lifted = [link for step in self.refused for link in routes.leaving[step.id] if not self.carries(link)]
        lifted += [link for link in sketch.links if link.verdict is False and link not in self.first]
        roots = [*routes.starts, *(link.target for link in lifted if link not in self.first)]
        self.unrefused = routes.walk(roots, lambda link: link.verdict is not False)

    def carries(self, link: Link) -> bool:
        """Whether a request that is refused at the link's source still is at its target."""
        source = self.routes.steps[link.source]
        return (link.verdict is False or not source.decides) and link not in self._afresh

    def reaches_open_end(self, step_id: str) -> bool:
        """Whether a request that is refused here can come to an end that does not say so itself."""
        reached = self.routes.walk([step_id], self.carries)
        return any(step.shape == END and branches.verdict_of_end(step) is not False for step in reached)

    def is_doomed(self, step: Step) -> bool:
        """Whether a request that is refused here can come to such an end before anybody decides again."""
        steps = self.routes.steps
        reached = self.routes.walk([step.id], lambda link: self.carries(link) and not steps[link.source].decides)
        return any(each.shape == END and branches.verdict_of_end(each) is not False for each in reached)

    def _starts_afresh(self, link: Link) -> bool:
        """Whether the link goes back, and a person has another go at the request before it can end."""
        routes = self.routes
        if not routes.goes_back(link):
            return False
        around = routes.walk(routes.starts, lambda each: each.target != link.target)
        if routes.steps[link.source] in around:
            return False
        source = routes.steps[link.source]
        last = [source] if is_task(source) else routes.trace(source.id, is_task).sources
        corrected = link.verdict is not False and bool(last) and all(task.fills_in for task in last)
        return corrected or not any(step.shape == END for step in routes.until(link.target, is_task))


def settle_doubts(sketch: Sketch) -> None:
    """Mark the refusals that names reveal, and ask about each route whose outcome is still unclear."""
    routes = Routes(sketch)
    for link in sketch.links:
        source = routes.steps[link.source]
        if link.verdict is None and source.shape in (CHOICE, INCLUSIVE):
            link.verdict = vocabulary.plain_verdict(link.label)
        elif (
            source.shape not in (CHOICE, INCLUSIVE, PARALLEL)
            and not source.decides
            and branches.announces_refusal(source)
        ):
            link.verdict = link.verdict if source.fills_in and link.kind is EdgeType.APPROVED else False
    if any(step.plain for step in sketch.steps.values()):
        _ask_about_bypasses(sketch, routes)
    _ask_about_overruling(sketch)
    _ask_about_ends(sketch)


def state_outcomes(sketch: Sketch) -> None:
    """Refused requests get a copy of the steps that they share with others on the way to an end."""
    _stop_before_joins(sketch)
    refusals = Refusals(sketch)
    doomed = [step for step in refusals.refused if refusals.is_doomed(step)]
    shared = [step for step in doomed if step in refusals.unrefused]
    copies = sketch.copy([step.id for step in shared], "rejected")
    own = {step.id for step in doomed if step not in shared}
    for link in sketch.links:
        refused = link in refusals.first or (link.source in own and refusals.carries(link))
        if link.target in copies and refused:
            link.lead_to(copies[link.target])
    for step in shared:
        copy = sketch.steps[copies[step.id]]
        _restore_lifted(sketch, refusals, step, copies)
        if step.shape == END:
            copy.title, copy.data["outcome"] = "Rejected", "rejected"
            sketch.report.changed(step.id, msg("convert.end_split"))
        elif step.shape not in (CHOICE, PARALLEL):
            sketch.report.changed(step.id, msg("convert.copied_for_refusals", copy=copy.id))
    for end in sketch.shaped(END):
        approves = end.id not in own and branches.verdict_of_end(end) is not False
        end.data["outcome"] = "approved" if approves else "rejected"
    for step in [sketch.steps[each] for each in (*copies, *copies.values())]:
        if step.shape == CHOICE and [link.condition for link in sketch.leaving(step.id)] == [None]:
            step.shape = PASSAGE
    gateways.remove_passages(sketch)


def _restore_lifted(sketch: Sketch, refusals: Refusals, step: Step, copies: dict[str, str]) -> None:
    """A link on which the refusal is lifted leads from the copy back to the original steps."""
    originals = {copy: original for original, copy in copies.items()}
    for link, copied in zip(refusals.routes.leaving[step.id], sketch.leaving(copies[step.id]), strict=True):
        if copied.target in originals and not refusals.carries(link):
            copied.lead_to(sketch.way_in(link))


def _stop_before_joins(sketch: Sketch) -> None:
    """A join cannot tell whether a branch was refused, so a refusal that would pass one and then end stops there."""
    refusals = Refusals(sketch)
    routes = refusals.routes
    forks = [step for step in refusals.refused if step.shape == PARALLEL and len(routes.leaving[step.id]) > 1]
    for join in refusals.refused:
        arms = routes.arms(join.id)
        sources = {link.source for link in arms}
        whole = any(fork is not join and sources <= reachable([fork.id], routes.forward) for fork in forks)
        if not arms or whole or not refusals.reaches_open_end(join.id):
            continue
        branch = [step.id for step in refusals.refused if step in routes.before(join.id)]
        branch = [each for each in branch if any(s is join for s in routes.walk([each], refusals.carries))]
        copies = sketch.copy([each for each in branch if routes.steps[each] in refusals.unrefused], "rejected")
        end = sketch.invent(f"{join.id}_rejected", END, "Rejected")
        end.data["outcome"] = "rejected"
        refused_at = {copies.get(each, each) for each in branch}
        for link in sketch.links:
            if link.verdict is False or (link.source in refused_at and not sketch.steps[link.source].decides):
                if link.target in copies:
                    link.lead_to(copies[link.target])
                elif _enters(sketch, link, join):
                    link.lead_to(end.id)
        sketch.report.changed(join.id, msg("convert.refusal_stops_at_join"))
        if sketch.entering(end.id):
            _stop_before_joins(sketch)
            return


def _enters(sketch: Sketch, link: Link, join: Step) -> bool:
    merges = sketch.steps[link.target].shape == PASSAGE
    return link.target == join.id or (merges and any(each.target == join.id for each in sketch.leaving(link.target)))


def _ask_about_bypasses(sketch: Sketch, routes: Routes) -> None:
    """A branch that leads to an end before anybody has been asked may approve or refuse by itself."""

    def judges(step: Step) -> bool:
        return step.shape in (APPROVAL, SUBPROCESS, PARALLEL) and not step.fills_in

    def unjudged(link: Link) -> bool:
        return link.verdict is None and not judges(routes.steps[link.source])

    def only_ends(step_id: str) -> bool:
        return not any(map(judges, routes.walk([step_id], lambda _: True)))

    for gateway in routes.walk(routes.starts, unjudged):
        for link in routes.leaving[gateway.id]:
            if not unjudged(link) or only_ends(gateway.id) or not only_ends(link.target):
                continue
            ends = [step for step in routes.walk([link.target], unjudged) if step.shape == END]
            if any(branches.verdict_of_end(end) is None for end in ends):
                own_end = routes.steps[link.target] in ends and len(routes.entering[link.target]) == 1
                element = link.target if own_end else link.id
                link.verdict = sketch.questions.approves("outcome", element, msg("convert.ask_bypass"))
                if own_end:
                    ends[0].data["outcome"] = "approved" if link.verdict else "rejected"


def _ask_about_overruling(sketch: Sketch) -> None:
    """A step after a refusal may be a second opinion, or only the paperwork."""
    asked: set[Step] = set()
    while True:
        refusals = Refusals(sketch)
        step = next((each for each in refusals.refused if each not in asked and _may_overrule(refusals, each)), None)
        if step is None:
            return
        asked.add(step)
        step.decides = bool(
            sketch.questions.approves("outcome", step.original or step.id, msg("convert.ask_overrules"))
        )


def _may_overrule(refusals: Refusals, step: Step) -> bool:
    if step.shape not in (APPROVAL, SUBPROCESS) or step.fills_in:
        return False
    if step.decides:
        # "Confirm the rejection" is approved too.
        return branches.announces_refusal(step)
    paperwork = branches.announces_refusal(step) or vocabulary.is_clerical(step.title)
    return not paperwork and refusals.reaches_open_end(step.id)


def _ask_about_ends(sketch: Sketch) -> None:
    refusals = Refusals(sketch)
    ends = [end for end in sketch.shaped(END) if "outcome" not in end.data]
    reached = [end for end in ends if end in refusals.unrefused]
    approving = [
        end for end in sketch.shaped(END) if end in refusals.unrefused and branches.verdict_of_end(end) is not False
    ]
    for end in ends:
        named = branches.verdict_of_end(end)
        arrivals = refusals.routes.entering[end.id]
        after_approval = any(
            link.kind is EdgeType.APPROVED and refusals.routes.steps[link.source].decides for link in arrivals
        )
        if end not in reached:
            unclear = named is True
        elif named is False:
            unclear = not approving or (after_approval and len(arrivals) == 1)
        else:
            vouched = named or vocabulary.only_says_end(end.title) or _follows_approval(refusals.routes, end)
            unclear = not vouched and len(approving) > 1
        if unclear:
            approves = sketch.questions.approves("outcome", end.id, msg("convert.ask_end"))
            end.data["outcome"] = "approved" if approves else "rejected"
            if approves and end not in reached:
                for link in arrivals:
                    sketch.steps[link.source].decides, link.verdict = True, True


def _follows_approval(routes: Routes, end: Step) -> bool:
    """Whether the last choice on the way to the end was an approval."""
    step = end
    while len(arrivals := routes.entering[step.id]) == 1 and len(routes.leaving[arrivals[0].source]) == 1:
        step = routes.steps[arrivals[0].source]
    return bool(arrivals) and all(link.verdict for link in arrivals)
