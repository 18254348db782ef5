"""Reading and changing a definition's grants."""

from collections.abc import Iterable

from msgspec.structs import replace

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from signoff_core.model.messages import msg, reason_of
from signoff_core.model.people import Permission
from signoff_core.process.rules import FORMS, Rule, Strategy
from signoff_core.services.common.call import Call
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import access, changes, lookup
from signoff_core.services.definitions.grants import CALLER_PREFIX, EVERYONE, SUBJECTS, allows, each_manager
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.resources import control
from signoff_core.services.resources.control import Proposal
from signoff_core.store.session import Session
from signoff_core.wire.grants import Grant, Grants, Right


def get(call: Call, ref: str) -> Grants:
    return _view(call, _visible(call, ref))


def set_all(call: Call, ref: str, stated: list[Grant]) -> Grants:
    """The same grants in another order are no change, so whoever may read them may send them back."""
    session, definition_id = call.session, _visible(call, ref).id
    _set_all(call, definition_id, stated)
    return _view(call, changes.current(session, definition_id))


@command("workflow.grants.set", "{definition_id}")
def _set_all(call: Call, definition_id: str, stated: list[Grant]) -> bool:
    session = call.session
    before = changes.current(session, definition_id)
    require_match(call, _view(call, before))
    held = _singly(before.grants)
    grants = tuple(dict.fromkeys(grant if grant in held else _read(session, grant) for grant in stated))
    added, removed = _singly(grants) - held, held - _singly(grants)
    if not added and not removed:
        return False
    if not access.can_grant(call, before):
        raise PermissionDenied(msg("grant.needs_manager", process=before))
    _require_known(DirectoryReader(session), added)
    after = replace(before, grants=grants)
    if _is_managed(call, before) and not _is_managed(call, after):
        raise StateConflict(msg("grant.no_manager"))
    write(call, before, grants)
    return True


def write(call: Call, before: Definition, grants: tuple[Grant, ...]) -> None:
    """Queue grants that have been checked."""
    proposal = Proposal("definition", before.id, "grants", exact.to_json(before.grants), exact.to_json(grants))
    control.require_review(call, proposal)
    held, after = _singly(before.grants), replace(before, grants=grants)
    added, removed = sorted(_singly(grants) - held), sorted(held - _singly(grants))
    changes.write_quietly(call.session, after)
    changes.log(call, "grant", after, added=exact.to_json(added), removed=exact.to_json(removed))


def _visible(call: Call, ref: str) -> Definition:
    return lookup.find(call.session, ref) if call.caller.holds(Permission.ADMIN) else access.readable(call, ref)


def _view(call: Call, definition: Definition) -> Grants:
    return Grants(list(definition.grants), access.can_grant(call, definition))


def _read(session: Session, grant: Grant) -> Grant:
    """With a calling definition named by id, since a key can pass to another."""
    subject = grant.subject.strip()
    if subject.startswith(CALLER_PREFIX):
        if grant.right is not Right.CALL:
            raise InvalidArgument(msg("grant.only_call", subject=subject))
        caller = lookup.match(session, subject.removeprefix(CALLER_PREFIX))
        if caller is None:
            raise InvalidArgument(msg("grant.unknown_process", subject=subject))
        subject = CALLER_PREFIX + caller.id
    elif subject != EVERYONE:
        if subject.partition(":")[0] not in SUBJECTS:
            examples = ", ".join(FORMS[strategy].example for strategy in SUBJECTS)
            raise InvalidArgument(msg("grant.bad_subject", subject=subject, examples=examples))
        try:
            Rule(subject)
        except ValueError as error:
            raise InvalidArgument(msg("grant.invalid_subject", reason=reason_of(error))) from None
    return replace(grant, subject=subject)


def _rule(grant: Grant) -> Rule | None:
    return None if grant.subject == EVERYONE or grant.subject.startswith(CALLER_PREFIX) else Rule(grant.subject)


def _singly(grants: Iterable[Grant]) -> set[Grant]:
    """One grant for each id, so that lists can be compared by what they mean."""
    found = set()
    for grant in grants:
        if rule := _rule(grant):
            level = f":{rule.level}" if FORMS[rule.strategy].level != "never" else ""
            found |= {replace(grant, subject=f"{rule.strategy}:{name}{level}") for name in rule.ids}
        else:
            found.add(grant)
    return found


def _require_known(directory: DirectoryReader, added: set[Grant]) -> None:
    """A role, post or group exists only through its members, so an empty one is accepted."""
    rules = [rule for rule in map(_rule, sorted(added)) if rule]
    users = directory.users([rule.ids[0] for rule in rules if rule.strategy is Strategy.USER])
    departments = directory.departments([rule.ids[0] for rule in rules if rule.strategy.startswith("dept")])
    for rule in rules:
        name = rule.ids[0]
        if rule.strategy is Strategy.USER and not (name in users and users[name].active):
            raise InvalidArgument(msg("grant.inactive_user" if name in users else "grant.unknown_user", user=name))
        if rule.strategy.startswith("dept") and name not in departments:
            raise InvalidArgument(msg("grant.unknown_department", name=name))


def _is_managed(call: Call, definition: Definition) -> bool:
    to_everyone = {g.effect for g in definition.grants if g.right is Right.MANAGE and g.subject == EVERYONE}
    return (
        to_everyone == {"allow"}
        or allows(call, definition, Right.MANAGE)
        or any(each_manager(call.session, definition))
    )
