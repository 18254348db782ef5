"""SCIM's Groups. Each is a Signoff group, and its members are the people whose entries list it."""

from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import quote

from scim2_models import Context, Group, SearchRequest

from signoff_core.model.errors import InvalidArgument, Unavailable
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import User
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.provisioning import protocol, writing
from signoff_core.services.provisioning.mapping import reference
from signoff_core.services.provisioning.repository import GROUP_MEMBERS, GROUPS, ProvisionedGroup, name_key
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session

MODEL = Group
_BATCH = 20
_ATTEMPTS = 20


class _Overtaken(Exception):
    """A person's entry changed between our reading and our writing it."""


def read(call: Call, group_id: str) -> Group:
    return _resource(call.session, _existing(call.session, group_id))


def find(call: Call, request: SearchRequest[Any]) -> tuple[list[Group], int]:
    """Return one page, and the number of matches. Members are read only where they are asked for."""
    session, wanted = call.session, request.filter
    by_members = "members" in str(wanted).lower()
    matches = [
        group
        for group in GROUPS.span().records(session)
        if wanted is None or wanted.match(_resource(session, group, with_members=by_members))
    ]
    with_members = "members" not in [str(path).lower() for path in request.excluded_attributes or ()]
    page = matches[protocol.window(request)]
    return [_resource(session, group, with_members=with_members) for group in page], len(matches)


def create(call: Call, body: JsonObject) -> Group:
    """A Signoff group of the same name is taken over, with its members."""
    stated = Group.model_validate(body, scim_ctx=Context.RESOURCE_CREATION_REQUEST)
    group_id = writing.as_id(stated.display_name or "")
    if GROUPS.get(call.session, group_id):
        group_id = f"{group_id[:100]}-{new_id()[:8]}"
    return _write(call, group_id, stated, set())


def replace(call: Call, group_id: str, body: JsonObject) -> Group:
    stated = Group.model_validate(body, scim_ctx=Context.RESOURCE_REPLACEMENT_REQUEST)
    return _write(call, group_id, stated, _member_ids(read(call, group_id)))


def patch(call: Call, group_id: str, body: JsonObject) -> Group:
    before = read(call, group_id)
    return _write(call, group_id, protocol.patched(before, body), _member_ids(before))


def delete(call: Call, group_id: str) -> None:
    _set_members(call, group_id, _member_ids(read(call, group_id)), belong=False)
    _keep(call.session, call, group_id, None)


def _write(call: Call, group_id: str, stated: Group, before: set[str]) -> Group:
    session, name, after = call.session, stated.display_name or "", _member_ids(stated)
    if not name.strip():
        raise InvalidArgument(msg("value.required", field="displayName"))
    stored = GROUPS.get(session, group_id)
    if stored is None or stored.display_name != name:
        others = (each for each in GROUPS.span().records(session) if each.id != group_id)
        if any(name_key(each.display_name) == name_key(name) for each in others):
            raise protocol.taken(name)
    if unknown := sorted(after.difference(before, DirectoryReader(session).users(sorted(after - before)))):
        raise InvalidArgument(msg("directory.unknown_user", user=unknown[0][:200]))
    _set_members(call, group_id, before - after, belong=False)
    _set_members(call, group_id, after - before, belong=True)
    _keep(session, call, group_id, ProvisionedGroup(group_id, name, stated.external_id))
    return read(call, group_id)


def _set_members(call: Call, group_id: str, user_ids: Collection[str], *, belong: bool) -> None:
    ordered = sorted(user_ids)
    for start in range(0, len(ordered), _BATCH):
        batch = ordered[start : start + _BATCH]
        # A row without the membership does no harm, so it is written first and deleted last.
        if belong:
            _set_rows(call.session, group_id, batch, belong=True)
        _set_entries(call, group_id, batch, belong=belong)
        if not belong:
            _set_rows(call.session, group_id, batch, belong=False)


def _set_entries(call: Call, group_id: str, user_ids: Sequence[str], *, belong: bool) -> None:
    """A provider changes several groups at once, and each change rewrites a person's whole list of groups."""
    reader = DirectoryReader(call.session)

    def records() -> list[JsonObject]:
        return [_record(user, group_id, belong=belong) for user in reader.users(user_ids).values()]

    def require_unchanged() -> None:
        if records() != planned:
            raise _Overtaken

    for _ in range(_ATTEMPTS):
        planned = records()
        try:
            return writing.apply(call, f"group/{group_id}", planned, precondition=require_unchanged)
        except _Overtaken:
            call.session.reset()
    raise Unavailable(msg("store.unconfirmed"))


def _record(user: User, group_id: str, *, belong: bool) -> JsonObject:
    groups = dict.fromkeys([*user.groups, group_id])
    return {"id": user.id, "name": user.name, "groups": [each for each in groups if belong or each != group_id]}


@repeatable
def _set_rows(session: Session, group_id: str, user_ids: Sequence[str], *, belong: bool) -> None:
    for user_id in user_ids:
        if belong:
            GROUP_MEMBERS.put(session, True, group_id, user_id)
        else:
            GROUP_MEMBERS.delete(session, group_id, user_id)


@repeatable
def _keep(session: Session, call: Call, group_id: str, group: ProvisionedGroup | None) -> None:
    if GROUPS.get(session, group_id) == group:
        return
    if group:
        GROUPS.save(session, group, group_id)
        audit.record(call, "directory", "provision", f"group/{group_id}", name=group.display_name)
    else:
        GROUPS.delete(session, group_id)
        audit.record(call, "directory", "delete", f"group/{group_id}")


def _existing(session: Session, group_id: str) -> ProvisionedGroup:
    group = GROUPS.get(session, group_id)
    if group is None:
        raise protocol.missing(group_id)
    return group


def _member_ids(group: Group) -> set[str]:
    return {member.value for member in group.members or () if member.value}


def _resource(session: Session, group: ProvisionedGroup, *, with_members: bool = True) -> Group:
    reader, members = DirectoryReader(session), []
    if with_members:
        ids = {*GROUP_MEMBERS.span(group.id).all_positions(session), *reader.members("group", group.id)}
        people = (user for user in reader.users(sorted(ids)).values() if group.id in user.groups)
        members = [{**reference(user.id), "type": "User"} for user in people]
    return Group.model_validate(
        {
            "id": group.id,
            "displayName": group.display_name,
            "externalId": group.external_id,
            "members": members or None,
            "meta": {"resourceType": "Group", "location": f"{protocol.ROOT}/Groups/{quote(group.id)}"},
        }
    )
