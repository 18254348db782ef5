"""The one place that decides who may hold a vote. It is asked when a task is given, and again when the vote is cast."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from signoff_core.conditions import EvaluationError
from signoff_core.engine.events.tasks import LeftOutReason
from signoff_core.engine.people import authority, separation
from signoff_core.engine.people.resolver import StepResolver
from signoff_core.engine.run import Run
from signoff_core.engine.visits import Visit
from signoff_core.model.errors import InvalidArgument, PermissionDenied, SignoffError
from signoff_core.model.messages import Message, msg
from signoff_core.model.people import User
from signoff_core.process.formula import Formula
from signoff_core.process.nodes import Approval
from signoff_core.process.rules import Rule, Strategy

BY_HAND = ""
"""The rule of a task whose holder no rule chose."""


_UNTIL = Strategy.STARTER_MANAGERS_UNTIL.value
_STARTERS_OWN_STEP = Approval(self_approval="allow")


def asks_authority(rule: str) -> bool:
    return rule.lstrip().startswith(_UNTIL)


def passed_on(rule: str) -> str:
    """Return the rule of someone who takes over a task. Only the last vote of a chain of managers keeps its rule."""
    return rule if asks_authority(rule) else BY_HAND


class Objection(NamedTuple):
    reason: LeftOutReason
    message: Message

    def error(self) -> SignoffError:
        kind = InvalidArgument if self.reason == "inactive" else PermissionDenied
        return kind(self.message, reason=self.reason)


class Gate:
    def __init__(self, run: Run, visit: Visit) -> None:
        self.run = run
        self.visit = visit
        data = run.process.nodes[visit.node].voting
        self.is_approval = data is not None
        self.settings = data or _STARTERS_OWN_STEP

    @cached_property
    def resolver(self) -> StepResolver:
        return StepResolver(self.run, self.visit.node)

    def objection(self, user: User, rule: str = BY_HAND) -> Objection | None:
        """Return why the user may not have a vote here, or None. `rule` is the rule that chose them."""
        if not user.active:
            return Objection("inactive", msg("directory.inactive_user", user=user.id))
        if self.excludes_as_starter(user.id, rule):
            return Objection("starter", msg("people.is_starter", user=user.id))
        return self.separation_objection(user) or self.eligibility_objection(user, rule)

    def separation_objection(self, user: User) -> Objection | None:
        if self.is_approval and separation.applies(self.run) and (why := self._separation.objection(user)):
            return Objection("separation", msg("people.separated", user=user.id, why=why))
        return None

    def eligibility_objection(self, user: User, rule: str = BY_HAND) -> Objection | None:
        if user.id in self.visit.overrides:
            return None
        node, rules = self.run.process.nodes[self.visit.node], self.run.process.eligible_at(self.visit.node)
        for condition in self.conditions(rule):
            if not authority.has(self.run, user, condition):
                return Objection("ineligible", msg("people.no_authority", user=user.id, title=node.title))
        if rules is None or self._is_eligible(user, rules):
            return None
        who = ", ".join(rule.text for rule in rules)
        return Objection("ineligible", msg("people.ineligible", user=user.id, title=node.title, rules=who))

    def conditions(self, rule: str) -> list[Formula]:
        """Return the conditions on `$approver` that the holder of a vote under this rule must meet."""
        # Whoever a step is escalated to decides all of it, the last vote included.
        found = [self.settings.eligible_when] if self.settings.eligible_when else []
        for text in sorted({rule, self.last_rule}) if self.visit.escalated else (rule,):
            if asks_authority(text) and (stated := Rule(text).authority):
                found.append(stated)
        return found

    @property
    def last_rule(self) -> str:
        """The step's `starter-managers-until` rule, if it has one."""
        with suppress(EvaluationError):
            return next((rule.text for rule in self.resolver.expanded(self.settings.rules) if rule.authority), BY_HAND)
        return BY_HAND

    def excludes_as_starter(self, user_id: str, rule: str = BY_HAND) -> bool:
        policy = self.settings.self_approval
        if user_id != self.run.state.header.starter or policy == "allow":
            return False
        if policy == "leader":
            return True
        # A fallback or an escalation lifts the exclusion only when it is the rule that chose them.
        used = (*self.settings.rules, *(each for each in self.settings.asking_rules if each.text == rule))
        if any(each.strategy is Strategy.STARTER for each in used):
            return False
        return policy == "exclude" or rule == BY_HAND or asks_authority(rule)

    @property
    def asks_own_leader(self) -> bool:
        """Return whether `selfApproval: leader` looks further up when the starter's department has no leader."""
        own_leader = (rule.strategy is Strategy.STARTER_LEADER and rule.level == 1 for rule in self.settings.rules)
        return self.settings.self_approval == "leader" and any(own_leader)

    @cached_property
    def _separation(self) -> separation.Separation:
        return separation.Separation(self.run, self.visit.node)

    def _is_eligible(self, user: User, rules: tuple[Rule, ...]) -> bool:
        if any(self.resolver.covers(rule, user) for rule in rules):
            return True
        if self.settings.eligible or self.settings.self_approval != "leader":
            return False
        starter = self.run.user(self.run.state.header.starter)
        replaces_starter = starter is not None and any(self.resolver.covers(rule, starter) for rule in rules)
        return (replaces_starter or self.asks_own_leader) and user.id in self.resolver.leaders_above_starter()
