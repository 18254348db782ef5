"""What a definition's grants give a person."""

from collections.abc import Callable, Iterator
from itertools import islice

from signoff_core.engine.people.resolver import LEADERS, MEMBERSHIPS, Resolver
from signoff_core.model import limits
from signoff_core.model.people import User
from signoff_core.process.rules import Rule, Strategy
from signoff_core.services.common.call import Call
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.store.session import Session
from signoff_core.wire.grants import Grant, Right

EVERYONE = "everyone"
CALLER_PREFIX = "definition:"

SUBJECTS = (Strategy.USER, *MEMBERSHIPS, Strategy.DEPT_LEADER, Strategy.DEPT_LEADERS)
"""The rules that mean something without a request."""

_USERS_PER_READ = 100


def allows(call: Call, definition: Definition, right: Right) -> bool:
    """MANAGE includes DESIGN. A credential with no user holds no grants."""
    user = call.caller.user
    return user is not None and _holds(Resolver(DirectoryReader(call.session)), user, definition, right)


def allows_call(call: Call, child: Definition, parent_id: str | None) -> bool:
    """Whether CALL on the child goes to the parent, or to the person who publishes it."""
    resolver, user = Resolver(DirectoryReader(call.session)), call.caller.user

    def covers(grant: Grant) -> bool:
        if grant.subject.startswith(CALLER_PREFIX):
            return grant.subject.removeprefix(CALLER_PREFIX) == parent_id
        return _covers(resolver, grant, user) if user else grant.subject == EVERYONE

    return bool(_verdict(child, Right.CALL, covers))


def managers(session: Session, definition: Definition) -> list[str]:
    """It stops one past the limit on assignees, so that the step can say that there are too many."""
    return list(islice(each_manager(session, definition), limits.ASSIGNEES_PER_VISIT + 1))


def each_manager(session: Session, definition: Definition) -> Iterator[str]:
    """The active people whom a MANAGE grant names. `everyone` names nobody."""
    resolver = Resolver(DirectoryReader(session))
    seen: set[str] = set()
    for grant in definition.grants:
        if grant.right is Right.MANAGE and grant.effect == "allow" and grant.subject != EVERYONE:
            named = resolver.people(Rule(grant.subject))
            while batch := list(islice(named, _USERS_PER_READ)):
                users = resolver.directory.users(batch)
                for user in (users[user_id] for user_id in batch if user_id in users):
                    if user.id not in seen and _holds(resolver, user, definition, Right.MANAGE):
                        seen.add(user.id)
                        yield user.id


def _holds(resolver: Resolver, user: User, definition: Definition, right: Right) -> bool:
    verdict = _verdict(definition, right, lambda grant: _covers(resolver, grant, user))
    if verdict is None and right is Right.DESIGN:
        return _holds(resolver, user, definition, Right.MANAGE)
    return user.active and bool(verdict)


def _verdict(definition: Definition, right: Right, covers: Callable[[Grant], bool]) -> bool | None:
    """Return None when no grant speaks. A denial wins."""
    grants = [grant for grant in definition.grants if grant.right is right]
    if any(covers(grant) for grant in grants if grant.effect == "deny"):
        return False
    return any(covers(grant) for grant in grants if grant.effect == "allow") or None


def _covers(resolver: Resolver, grant: Grant, user: User) -> bool:
    """A leader rule on a department that does not exist allows nobody and denies everybody."""
    if grant.subject == EVERYONE:
        return True
    rule, denial = Rule(grant.subject), grant.effect == "deny"
    if resolver.covers(rule, user, denial=denial):
        return True
    return denial and rule.strategy in LEADERS and not all(map(resolver.directory.department, rule.ids))
