"""Every run of the real engine on a sketched graph, one step at a time, and the faults that those runs meet.

It shares nothing with the proof. `flow.EVENTS_PER_COMMAND` must be 1, so that the engine pauses after every step and
each step can be given its own data.
"""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import msgspec

from signoff_core.engine import actions, incidents, lifecycle, timers
from signoff_core.engine.actions import returning
from signoff_core.engine.actions.command import Act
from signoff_core.engine.effects import FireTimer
from signoff_core.engine.run import Run
from signoff_core.engine.state import Header, Instance, State
from signoff_core.engine.steps import subprocess, work
from signoff_core.process import nodes
from tests.support.engine import NOW, KnownFacts

HEADER = Header("0" * 32, "1" * 32, "test", "1", "Test", "stu")
LATER = NOW + 10**12
_encode, _decode = msgspec.msgpack.encode, msgspec.msgpack.Decoder(State).decode


class TooLarge(Exception):
    pass


class Step(NamedTuple):
    state: State
    arrived: tuple[str, ...]
    fault: str | None
    stalled: bool = False
    is_return: bool = False


class Explorer:
    def __init__(self, process, most_states=30_000, *, migrated=False):
        """After a migration, a back edge whose target was never passed is simply followed."""
        self.migrated = migrated
        self.process, self.facts, self.most_states = process, KnownFacts({}), most_states
        run = lifecycle.admit(process, HEADER, {}, NOW, self.facts)
        lifecycle.start(run)
        self.first = run.state

    def fault(self, first=None):
        """The first fault that any run from the state meets, or None."""
        states, forward, automatic, fault = self._explore(first or self.first)
        if fault:
            return fault
        try:
            TopologicalSorter(automatic).prepare()
        except CycleError:
            return "ENDLESS_LOOP"
        finishing = {key for key, state in states.items() if not state.running}
        while more := {key for key in states.keys() - finishing if not finishing.isdisjoint(forward[key])}:
            finishing |= more
        return "CANNOT_FINISH" if len(finishing) < len(states) else None

    def replays(self, code, path, *, with_incidents):
        """Whether some run arrives at exactly these nodes, in this order, and then has the fault."""
        pending, seen = [(self.first, 1, None, ())], set()
        while pending:
            state, done, fault, automatic = pending.pop()
            key = self.key(state)
            if done == len(path) and self._has(code, state, fault, key in automatic):
                return True
            automatic = (*automatic, key) if state.moving else ()
            if (key, done, automatic) in seen:
                continue
            seen.add((key, done, automatic))
            for step in self._drawn_steps(state, with_incidents):
                if list(step.arrived) == path[done : done + len(step.arrived)]:
                    pending.append((step.state, done + len(step.arrived), step.fault, automatic))
        return False

    def steps(self, state):
        if not state.running:
            return
        if token := state.moving:
            node = self.process.nodes[token.entering or self.process.edges[token.edge].target]
            for data, now in circumstances(node):
                yield self._step(state, timers.catch_up, data, now, self._sealed(state, token, node))
            return
        for token in state.tokens:
            if not token.parked:
                yield from self._release(state, token)

    def key(self, state):
        """What decides a state's future, with visits numbered as they are met."""
        numbers = {}
        live = {rejection for token in state.tokens for rejection in token.rejections}

        def place(token):
            return not token.moving, "" if token.moving else token.edge or state.visit(token.visit).node

        def number(visits):
            return tuple(numbers.setdefault(visit, len(numbers)) for visit in visits)

        def describe(token):
            path = [visit for visit in state.path(token.visit) if not visit.sealed]
            where = (token.edge, token.parked, token.entering, bool(token.incident), tuple(v.node for v in path))
            superseded = live.intersection(token.superseded)
            return where, number(v.id for v in path), number(token.rejections), number(sorted(superseded))

        return tuple(describe(token) for token in sorted(state.tokens, key=place)) if state.running else ()

    def _explore(self, first):
        states, forward, automatic, queue = {self.key(first): first}, {}, {}, [self.key(first)]
        for key in queue:
            forward[key], automatic[key] = set(), set()
            for step in self.steps(states[key]):
                if step.fault:
                    return states, forward, automatic, step.fault
                if (after := self.key(step.state)) not in states:
                    states[after] = step.state
                    queue.append(after)
                if not (step.is_return or step.stalled):
                    forward[key].add(after)
                if states[key].moving:
                    automatic[key].add(after)
            if len(states) > self.most_states:
                raise TooLarge
        return states, forward, automatic, None

    def _drawn_steps(self, state, with_incidents):
        for step in self.steps(state):
            if not step.is_return and (with_incidents or not step.stalled):
                yield step

    def _finishes(self, first):
        states, seen = [first], set()
        for state in states:
            for step in self._drawn_steps(state, with_incidents=False):
                if (key := self.key(step.state)) not in seen:
                    seen.add(key)
                    states.append(step.state)
        return not all(state.running for state in states)

    def _has(self, code, state, fault, repeats):
        if code == "CANNOT_FINISH":
            return not self._finishes(state)
        return repeats if code == "ENDLESS_LOOP" else fault == code

    def _release(self, state, token):
        node = self.process.nodes[state.visit(token.visit).node]

        def step(command, data=None):
            return self._step(state, lambda run: command(run, run.state.token(token.id)), data or {}, LATER)

        if token.incident:
            for data, _ in circumstances(node):
                yield step(lambda run, token: incidents.retry(run, token, "ceo", {}), data)
        elif token.work:
            yield step(lambda run, token: work.complete(run, token, None))
        elif token.child:
            for status in ("approved", "rejected"):
                child = State(HEADER, NOW, status)
                yield step(lambda run, token, child=child: subprocess.child_ended(run, token, child, run.scope()))
        elif token.due:
            due = FireTimer(HEADER.id, token.visit, token.due)
            yield self._step(state, lambda run: timers.fire(run, due), {}, token.due)
        for task in state.tasks_at(token.visit):
            run = Run(self.process, Instance(state, {}), NOW, self.facts)
            offered = actions.offered(run, task)
            acts = [Act(a, task.number, task.assignee) for a in ("approve", "reject", "resubmit") if a in offered]
            targets = returning.targets(run, task) if "return" in offered else ()
            for act in (*acts, *(Act("return", task.number, task.assignee, target=target) for target in targets)):
                yield step(lambda run, _, act=act: actions.act(run, act))._replace(is_return=act.action == "return")

    def _sealed(self, state, token, node):
        if self.migrated or token.entering:
            return False
        if not self.process.leads_back(self.process.edges[token.edge].source, node.id):
            return False
        return not any(visit.node == node.id and not visit.sealed for visit in state.path(token.visit))

    def _step(self, before, command, data, now, sealed=False):
        run = Run(self.process, Instance(_decode(_encode(before)), data), now, self.facts)
        command(run)
        state = run.state
        arrived = [event.node_id for event in run.events if event.type in ("node.entered", "join.reached")]
        for token in state.tokens:
            if token.incident and token.incident.code == "NO_RETURN_TARGET":
                return Step(state, (*arrived, run.node_at(token).data.return_target), "SEALED_TARGET")
        places = Counter(t.edge or state.visit(t.visit).node for t in state.tokens if not (t.moving or t.incident))
        faults = {
            "SEALED_TARGET": sealed,
            "RUNS_TWICE": state.running and max(places.values(), default=0) > 1,
            "DEADLOCK": state.running and all(token.parked for token in state.tokens),
        }
        stalled = any(event.type == "incident.opened" for event in run.events)
        return Step(state, tuple(arrived), next((code for code, found in faults.items() if found), None), stalled)


def circumstances(node):
    """The data and times that make a node behave in each of its ways. A missing field makes an incident."""
    match node.data:
        case nodes.Choice() if len(node.outgoing) > 1:
            return [*(({node.id: arm}, NOW) for arm in range(len(node.outgoing))), ({}, NOW)]
        case nodes.Copy():
            return [({node.id: "bob"}, NOW), ({}, NOW)]
        case nodes.Approval(skip_when=skip) if skip:
            return [({node.id: 0}, NOW), ({node.id: 1}, NOW)]
        case nodes.Approval(empty_assignee="approve" | "reject"):
            return [({node.id: ["ann"]}, NOW), ({node.id: []}, NOW)]
        case nodes.Timer(target_time=str()):
            return [({}, NOW), ({}, LATER)]
    return [({}, NOW)]
