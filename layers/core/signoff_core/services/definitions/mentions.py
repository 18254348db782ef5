"""The definitions that name a person, and so would be affected if that person left."""

from signoff_core.model import exact
from signoff_core.process.rules import Rule, Strategy
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import paginate
from signoff_core.services.definitions import access, catalog, people
from signoff_core.services.definitions.grants import allows
from signoff_core.services.definitions.repository import LIVE_BY_KEY, Definition
from signoff_core.services.directory import lookups
from signoff_core.store.session import Session
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.directory import Mention
from signoff_core.wire.grants import Right


def page(call: Call, user_id: str, query: PageQuery) -> Page[Mention]:
    """Examine `limit` definitions. The page may be empty and still have a cursor."""
    lookups.user(call, user_id)

    def mention(definition: Definition) -> Mention | None:
        steps, manages = _steps_naming(call.session, definition, user_id), _manages_by_name(definition, user_id)
        if not steps and not manages:
            return None
        if access.can_read(call, definition):
            return Mention(definition.title, steps, manages)
        return Mention(definition.title if allows(call, definition, Right.START) else None, [], manages)

    return paginate(query, lambda key: LIVE_BY_KEY.span().after(key).rows(call.session), mention, query.limit)


def _steps_naming(session: Session, definition: Definition, user_id: str) -> list[str]:
    if definition.latest_version is None:
        return []
    # Compiling is slow, and most versions do not contain the id at all.
    document = catalog.read(session, definition.id, definition.latest_version).document
    if exact.dumps(user_id)[1:-1] not in exact.dumps(document):
        return []
    process = catalog.load(session, definition.id, definition.latest_version).process
    named = (node_id for node_id, rule in people.rules_of(process) if node_id and _names(rule, user_id))
    return [process.nodes[node_id].title for node_id in dict.fromkeys(named)]


def _manages_by_name(definition: Definition, user_id: str) -> bool:
    subjects = (each.subject for each in definition.grants if each.right is Right.MANAGE and each.effect == "allow")
    return any(_names(Rule(subject), user_id) for subject in subjects if subject.startswith(f"{Strategy.USER}:"))


def _names(rule: Rule, user_id: str) -> bool:
    return rule.strategy is Strategy.USER and user_id in rule.ids
