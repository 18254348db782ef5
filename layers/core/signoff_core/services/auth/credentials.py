"""Making, listing and revoking credentials. A credential never allows more than its maker may do."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument, NotFound, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission, User
from signoff_core.model.times import to_datetime, to_ms
from signoff_core.services.auth import tokens
from signoff_core.services.auth.repository import CREDENTIALS, Credential
from signoff_core.services.common import audit, permissions
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.common.pagination import as_stored, page_of_span
from signoff_core.services.common.runner import command, repeatable
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.repository import USERS
from signoff_core.store.session import Session
from signoff_core.wire.access import CredentialRequest, CredentialResult, CredentialView
from signoff_core.wire.common import Page, PageQuery


def create(call: Call, request: CredentialRequest, definition_ids: Sequence[str] | None) -> CredentialResult:
    """`definition_ids` are those of the request's `definitions`."""
    session = call.session
    call.caller.require_fresh_session(session.now)
    token = tokens.mint(session.namespace)
    credential = Credential(
        id=token.credential_id,
        name=request.name,
        token_hash=token.hash,
        permissions=_given(call.caller, request.permissions),
        created_at=session.now,
        user_id=_holder(call.caller, request.user_id or None),
        queues=_scope(call.caller, request),
        expires_at=None if request.expires_at is UNSET else to_ms(request.expires_at),
        definitions=None if definition_ids is None else tuple(sorted(set(definition_ids))),
        made_by=call.caller.token_owner or maker_of(session, call.caller.credential_id),
    )
    view, replayed = _create(call, credential)
    return CredentialResult(view, replayed, UNSET if replayed else token.text)


def maker_of(session: Session, credential_id: str | None) -> str | None:
    credential = CREDENTIALS.get(session, credential_id) if credential_id else None
    return credential.made_by if credential else None


@command("credential.create")
def _create(call: Call, credential: Credential) -> CredentialView:
    session = call.session
    if credential.expires_at is not None and credential.expires_at <= session.now:
        raise InvalidArgument(msg("auth.expiry_passed"), field="expires_at")
    if credential.user_id is not None:
        DirectoryReader(session).require_active(credential.user_id)
    CREDENTIALS.create(session, credential, credential.id)
    view = _view(session, credential)
    detail = {"name": view.name, "permissions": view.permissions, "user_id": view.user_id, "queues": view.queues}
    audit.record(call, "credential", "create", f"credential/{credential.id}", **detail, definitions=view.definitions)
    return view


def read(call: Call, credential_id: str) -> CredentialView:
    return _view(call.session, _existing(call, credential_id))


def listed(call: Call, query: PageQuery) -> Page[CredentialView]:
    found = page_of_span(call.session, CREDENTIALS.span(), query, as_stored)
    USERS.get_many(call.session, [each.user_id for each in found.items if each.user_id])
    return Page([_view(call.session, credential) for credential in found.items], found.next_cursor)


def revoke(call: Call, credential_id: str) -> CredentialView:
    return _view(call.session, _revoke(call.session, call, credential_id))


@repeatable
def _revoke(session: Session, call: Call, credential_id: str) -> Credential:
    credential = _existing(call, credential_id)
    if credential.revoked_at is None:
        credential = replace(credential, revoked_at=session.now)
        CREDENTIALS.save(session, credential, credential_id)
        audit.record(call, "credential", "revoke", f"credential/{credential_id}")
    return credential


def _given(caller: Caller, names: list[str]) -> tuple[Permission, ...]:
    if unknown := permissions.unknown(names):
        raise InvalidArgument(
            msg("auth.unknown_permission", name=unknown[0], known=", ".join(Permission)), field="permissions"
        )
    given = permissions.named(names)
    if withheld := [permission for permission in given if not caller.holds(permission)]:
        raise PermissionDenied(msg("auth.permission_not_held", permissions=withheld))
    return given


def _holder(caller: Caller, user_id: str | None) -> str | None:
    """Whoever has a person's token decides that person's tasks, whatever permissions it lists."""
    if user_id not in (None, caller.user_id) and not caller.holds(Permission.ACT_AS):
        message = msg("auth.credential_for_other", permission=Permission.ACT_AS)
        raise PermissionDenied(message, permission=str(Permission.ACT_AS))
    return user_id


def _scope(caller: Caller, request: CredentialRequest) -> tuple[str, ...] | None:
    queues = caller.queues if request.queues is UNSET else frozenset(request.queues)
    if queues is None:
        return None
    if caller.queues is not None and (beyond := queues - caller.queues):
        raise PermissionDenied(msg("auth.queue_not_held", queues=sorted(beyond)))
    return tuple(sorted(queues))


def _existing(call: Call, credential_id: str) -> Credential:
    credential = CREDENTIALS.get(call.session, credential_id)
    if credential is None:
        raise NotFound(msg("common.gone", kind="credential", id=credential_id))
    return credential


def _effective_permissions(credential: Credential, user: User | None, now: int) -> list[Permission]:
    if credential.revoked_at is not None or (credential.expires_at is not None and credential.expires_at <= now):
        return []
    if credential.user_id is None:
        return list(credential.permissions)
    return [each for each in credential.permissions if user and user.active and each in user.permissions]


def _view(session: Session, credential: Credential) -> CredentialView:
    user = DirectoryReader(session).user(credential.user_id) if credential.user_id else None
    return CredentialView(
        id=credential.id,
        name=credential.name,
        permissions=list(credential.permissions),
        user_id=credential.user_id,
        queues=None if credential.queues is None else list(credential.queues),
        created_at=to_datetime(credential.created_at),
        expires_at=None if credential.expires_at is None else to_datetime(credential.expires_at),
        revoked_at=None if credential.revoked_at is None else to_datetime(credential.revoked_at),
        effective_permissions=_effective_permissions(credential, user, session.now),
        definitions=None if credential.definitions is None else list(credential.definitions),
        user_active=user.active if user else None,
    )
