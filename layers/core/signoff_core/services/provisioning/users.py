"""SCIM's Users. Everyone in the directory is one, whether or not SCIM created them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from scim2_models import Context, SearchRequest

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import User
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory import search
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.provisioning import mapping, protocol, writing
from signoff_core.services.provisioning.mapping import ScimUser
from signoff_core.services.provisioning.repository import (
    BY_EXTERNAL_ID,
    DELETED,
    LISTED_USERS,
    PROFILES,
    USER_NAMES,
    Profile,
    name_key,
)
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session

MODEL = ScimUser
_KEYS_PER_READ = 1000


def read(call: Call, user_id: str) -> ScimUser:
    found = _resources(call.session, list(DirectoryReader(call.session).users([user_id]).values()))
    if not found:
        raise protocol.missing(user_id)
    return found[0]


def find(call: Call, request: SearchRequest[Any]) -> tuple[list[ScimUser], int]:
    """Return one page, and the number of matches."""
    session, window = call.session, protocol.window(request)
    if request.filter:
        candidates = _candidates(session, protocol.required_values(request))
        matches = [each for each in candidates if request.filter.match(each)]
        return matches[window], len(matches)
    deleted = set(DELETED.span().all_positions(session, _KEYS_PER_READ))
    listed = [each for each in LISTED_USERS.span().all_positions(session, _KEYS_PER_READ) if each not in deleted]
    rows = LISTED_USERS.span().after(listed[window.start - 1] if 0 < window.start <= len(listed) else "").rows(session)
    page = islice((row.record for row in rows if row.position not in deleted), len(listed[window]))
    return _resources(session, list(page)), len(listed)


def create(call: Call, body: JsonObject) -> ScimUser:
    stated = ScimUser.model_validate(mapping.with_whole_managers(body), scim_ctx=Context.RESOURCE_CREATION_REQUEST)
    if _named(call.session, stated.user_name or ""):
        raise protocol.taken(stated.user_name or "")
    return _write(call, _id_for(call.session, stated), {}, {"active": True} | mapping.stored(stated))


def replace(call: Call, user_id: str, body: JsonObject) -> ScimUser:
    """What the provider has never stated, such as a manager from an import, is left as it is."""
    read(call, user_id)
    stated = ScimUser.model_validate(mapping.with_whole_managers(body), scim_ctx=Context.RESOURCE_REPLACEMENT_REQUEST)
    profile = PROFILES.get(call.session, user_id)
    return _write(call, user_id, profile.document if profile else {}, mapping.stored(stated))


def patch(call: Call, user_id: str, body: JsonObject) -> ScimUser:
    before = read(call, user_id)
    after = protocol.patched(before, mapping.with_whole_managers(body))
    # Removing `active` brings nobody back. The null records that the provider does not want to see it.
    removed = {"active": None} if before.active is False and after.active is None else {}
    return _write(call, user_id, mapping.stored(before), mapping.stored(after) | removed, only_changes=True)


def delete(call: Call, user_id: str) -> None:
    document = mapping.stored(read(call, user_id))
    record = {"id": user_id, "name": mapping.fields(document)["name"], "active": False, "groups": []}
    writing.apply(call, f"user/{user_id}", [record])
    _keep(call.session, call, Profile(user_id, document, deleted=True))


def _write(call: Call, user_id: str, before: JsonObject, after: JsonObject, *, only_changes: bool = False) -> ScimUser:
    session, user_name = call.session, after.get("userName", "")
    stored = DirectoryReader(session).user(user_id)
    if stored and stored.active and after.get("active") is False:
        # A leaver loses access even if something else about them is then refused.
        writing.apply(call, f"user/{user_id}", [{"id": user_id, "name": stored.name, "active": False}])
    if not user_name.strip():
        raise InvalidArgument(msg("value.required", field="userName"))
    if _named(session, user_name) not in (None, user_id):
        raise protocol.taken(user_name)
    old, new = mapping.fields(before), mapping.fields(after)
    changes = {key: value for key, value in new.items() if value != old[key] or not (only_changes or value is None)}
    attributes = {name: changes.pop(name) for name in mapping.ATTRIBUTES.values() if name in changes}
    record = {**changes, "id": user_id, "name": new["name"], "attribute_changes": attributes}
    if record.get("active") is None:
        record.pop("active", None)
    elif record["active"] and stored and not stored.active:
        # Coming back would otherwise give the person their old permissions.
        record["permissions"] = []
    if record.get("manager"):
        manager = _named(session, record["manager"]) or record["manager"]
        # Some providers make the head of a company their own manager.
        record["manager"] = None if manager == user_id else manager
    departments = _place(session, record)
    writing.apply(call, f"user/{user_id}", [record], departments)
    _keep(session, call, Profile(user_id, after))
    return read(call, user_id)


def _place(session: Session, record: JsonObject) -> list[JsonObject]:
    """Turn the record's department from a name into an id. Return the department if it has to be created."""
    if not (name := record.get("department")):
        return []
    if DirectoryReader(session).department(name):
        return []
    namesakes = (each.id for each in search.all_departments(session) if each.name.casefold() == name.casefold())
    record["department"] = next(namesakes, writing.as_id(name))
    is_new = DirectoryReader(session).department(record["department"]) is None
    return [{"id": record["department"], "name": name}] if is_new else []


def _id_for(session: Session, stated: ScimUser) -> str:
    """The id is the `externalId`, or else the `userName`, so that a claim of the provider can name the person.

    An entry that came from an import is taken over. A deleted one comes back only under the name that it had.
    """
    wanted = stated.external_id or stated.user_name or ""
    profile = PROFILES.get(session, wanted) if wanted == writing.as_id(wanted) else None
    if profile and not profile.deleted:
        raise protocol.taken(wanted)
    is_other = profile and name_key(profile.document["userName"]) != name_key(stated.user_name or "")
    return new_id() if is_other or wanted != writing.as_id(wanted) else wanted


def _named(session: Session, user_name: str) -> str | None:
    """Return the id of the user with that `userName`. Someone whom SCIM has never written goes by their id."""
    if user_id := USER_NAMES.get(session, name_key(user_name)):
        return user_id
    users = DirectoryReader(session).users([user_name, user_name.lower()])
    return next((each for each in users if PROFILES.get(session, each) is None), None)


@repeatable
def _keep(session: Session, call: Call, profile: Profile) -> None:
    before, name = PROFILES.get(session, profile.id), profile.document["userName"]
    if before == profile:
        return
    if before and not before.deleted:
        USER_NAMES.delete(session, name_key(before.document["userName"]))
    if not profile.deleted:
        if USER_NAMES.get(session, name_key(name)) not in (None, profile.id):
            raise protocol.taken(name)
        USER_NAMES.save(session, profile.id, name_key(name))
    PROFILES.save(session, profile, profile.id)
    audit.record(call, "directory", "delete" if profile.deleted else "provision", f"user/{profile.id}", user_name=name)


def _candidates(session: Session, required: dict[str, str]) -> Iterator[ScimUser]:
    if "id" in required:
        ids = [required["id"]]
    elif "username" in required:
        ids = [_named(session, required["username"]) or ""]
    elif "externalid" in required:
        ids = list(BY_EXTERNAL_ID.span(name_key(required["externalid"])).all_positions(session))
    else:
        everyone = LISTED_USERS.span().records(session)
        while batch := list(islice(everyone, protocol.MOST_RESULTS)):
            yield from _resources(session, batch)
        return
    yield from _resources(session, list(DirectoryReader(session).users(ids).values()))


def _resources(session: Session, users: Sequence[User]) -> list[ScimUser]:
    profiles = {each.id: each for each in PROFILES.get_many(session, [user.id for user in users])}
    departments = DirectoryReader(session).departments([user.department or "" for user in users])
    found = []
    for user in users:
        profile, department = profiles.get(user.id), departments.get(user.department or "")
        if profile is None or not profile.deleted:
            stated = mapping.fields(profile.document)["department"] if profile else None
            name = department.name if department else user.department
            is_same = stated and name and (stated == user.department or stated.casefold() == name.casefold())
            found.append(mapping.resource(user, profile, stated if is_same else name))
    return found
