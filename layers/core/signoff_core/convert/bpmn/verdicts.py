"""Which branches and which values of a variable that a step sets are refusals."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from signoff_core.conditions import Expr, fields, tree
from signoff_core.convert import vocabulary
from signoff_core.convert.bpmn import branches
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.reads import Read, compared_values, given, reads_by_field
from signoff_core.convert.routes import Routes
from signoff_core.convert.sketch import CHOICE, END, Link, Step
from signoff_core.model.messages import msg

Value: TypeAlias = bool | str | Decimal
OTHER = "\0"
"""Stands for every value that no condition names."""


@dataclass
class Decision:
    """Tasks that set a variable, and the tests that can see what they set. One variable may serve several."""

    path: tree.Path
    tasks: list[Step]
    reads: list[Read]
    between: set[str]
    bare: bool

    @property
    def gateways(self) -> list[Step]:
        return list(dict.fromkeys(read.step for read in self.reads if read.link))


def mark_branches(reading: Reading) -> None:
    """Give a verdict to each branch that a step's variable chooses, and ask where nothing tells."""
    routes, reads = Routes(reading.sketch), reads_by_field(reading.sketch)
    tested = (read.step for path in reading.decisions for read in reads.get(path, ()) if read.link)
    for gateway in dict.fromkeys(tested):
        _mark_exits(reading, routes, gateway)


def decisions_on(routes: Routes, path: tree.Path, reads: list[Read]) -> list[Decision]:
    found: list[Decision] = []
    for read in reads:
        trace = routes.trace(read.step.id, lambda step: path in step.verdicts or step.writes(path[0]))
        decision = Decision(path, trace.sources, [read], trace.between, trace.bare)
        for other in [each for each in found if set(each.tasks) & set(trace.sources)]:
            found.remove(other)
            tasks, between = list(dict.fromkeys(other.tasks + decision.tasks)), other.between | decision.between
            decision = Decision(path, tasks, other.reads + decision.reads, between, other.bare or decision.bare)
        found.append(decision)
    return [decision for decision in found if any(path in task.verdicts for task in decision.tasks)]


def exits_under(routes: Routes, gateway: Step, path: tree.Path, value: Value) -> dict[Link, Expr | None]:
    """The links that the gateway can still take when the variable has the value, with what is left to test."""
    exits: dict[Link, Expr | None] = {}
    for link in sorted(routes.leaving[gateway.id], key=lambda link: (link.condition is None, link.default)):
        rest = link.condition and given(link.condition, path, value)
        if rest != tree.Truth(False) and not (link.default and None in exits.values()):
            exits[link] = None if rest == tree.Truth(True) else rest
            if gateway.shape == CHOICE and exits[link] is None:
                break
    return exits


def values_of(routes: Routes, decision: Decision) -> dict[Value, bool]:
    """One value for each way in which the gateways can go, and whether it lets the request go on unrefused."""
    named = named_values(decision)
    if all(isinstance(value, bool) for value in named):
        named = [True, False]
    exits = {
        value: [exits_under(routes, gateway, decision.path, value) for gateway in decision.gateways]
        for value in (*named, OTHER)
    }
    verdicts = {value: _approves(decision, value, exits[value]) for value in named}
    taken = {link for value in named for each in exits[value] for link in each}
    untaken = any(link not in taken for each in exits[OTHER] for link in each)
    if not isinstance(named[0], bool) and (untaken or len(set(verdicts.values())) < 2):
        verdicts[OTHER] = _approves(decision, OTHER, exits[OTHER])
    distinct: dict[Value, bool] = {}
    for value, verdict in verdicts.items():
        if not any((exits[value], verdict) == (exits[other], distinct[other]) for other in distinct):
            distinct[value] = verdict
    if len(distinct) > 1 and OTHER in distinct and not any(exits[OTHER]):
        del distinct[OTHER]
        if len(distinct) == 1:
            distinct[OTHER] = False
    return distinct


def named_values(decision: Decision) -> list[Value]:
    found = [value for read in decision.reads for value in compared_values(read.expr, decision.path) or ()]
    return list({repr(value): value for value in found}.values())


def _approves(decision: Decision, value: Value, exits: list[dict[Link, Expr | None]]) -> bool:
    if any(all(link.verdict is False for link in each) for each in exits):
        return False
    said = branches.verdict_of_value(decision.path, value)
    taken = [link for each in exits for link in each]
    if said is not None or any(link.verdict for link in taken):
        return said is not False
    # No branch vouches for the value. It is a refusal if the model names the values that approve.
    return not any(read.link and read.link.verdict for read in decision.reads)


def _mark_exits(reading: Reading, routes: Routes, gateway: Step) -> None:
    exits = routes.leaving[gateway.id]
    tested = {path for link in exits if link.condition for path in fields(link.condition)}
    owned = tested.intersection(reading.decisions)
    # A default, or a branch that leads to another test of the variable, may be taken for more than one verdict.
    clear = [link for link in exits if _speaks_of(routes, link, owned, mixed=tested != owned)]
    for link in clear:
        evidence = (
            link.verdict,
            branches.verdict_of_condition(link.condition),
            branches.verdict_of_label(routes, link),
            branches.verdict_of_destination(routes, link),
        )
        link.verdict = next((verdict for verdict in evidence if verdict is not None), None)
    known = [link.verdict for link in clear if link.verdict is not None]
    unknown = [link for link in clear if link.verdict is None]
    matters = any(_matters(routes, link, owned) for link in unknown)
    # Where one of two branches is answered to be the refusal, the other needs no question.
    for link in sorted(unknown, key=lambda link: reading.sketch.answers.get(f"outcome:{link.id}") != "rejected"):
        if len(exits) == 2 and known and tested == owned:
            link.verdict = not known[0]
        elif matters:
            link.verdict = reading.sketch.questions.approves("outcome", link.id, msg("convert.ask_branch"))
            known += [False] if link.verdict is False else []


def _speaks_of(routes: Routes, link: Link, owned: set[tree.Path], *, mixed: bool) -> bool:
    following = routes.leaving[link.target]
    if any(each.condition and fields(each.condition) & owned for each in following):
        return False
    return bool(fields(link.condition) & owned) if link.condition else not mixed


def _matters(routes: Routes, link: Link, owned: set[tree.Path]) -> bool:
    """Whether the branch may be a refusal that nothing else would reveal."""
    names = [path[-1] for path in owned]
    if any(vocabulary.names_decision(name) or vocabulary.verdict_of_name(name) is not None for name in names):
        return True
    onward = routes.until(link.target, lambda step: (bool(step.verdicts) or step.decides) and not step.fills_in)
    ends = [step for step in onward if step.shape == END]
    return not all(map(vocabulary.describes_request, names)) and any(branches.verdict_of_end(e) is None for e in ends)
