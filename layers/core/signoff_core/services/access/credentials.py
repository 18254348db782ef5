"""Making, listing and revoking credentials. None is ever wider than its maker."""

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument, NotFound, PermissionDenied
from signoff_core.model.people import Permission, User
from signoff_core.model.times import to_datetime, to_ms
from signoff_core.services import audit
from signoff_core.services.access import permissions, tokens
from signoff_core.services.access.tokens import Credential
from signoff_core.services.call import Call, Caller
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.slots import user_slot
from signoff_core.services.receipts import once
from signoff_core.store.paging import page
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.wire.access import CredentialRequest, CredentialResult, CredentialView
from signoff_core.wire.common import Page, PageQuery


def create(call: Call, request: CredentialRequest) -> CredentialResult:
    session = call.session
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
    )

    def work() -> CredentialView:
        if credential.expires_at is not None and credential.expires_at <= session.now:
            raise InvalidArgument("expires_at has already passed")
        if credential.user_id is not None:
            DirectoryReader(session).require_active(credential.user_id)
        session.create(tokens.credential_slot(credential.id), credential)
        view = _view(session, credential)
        detail = {"name": view.name, "permissions": view.permissions, "user_id": view.user_id, "queues": view.queues}
        audit.record(call, "credential", "create", f"credential/{credential.id}", **detail)
        return view

    view, replayed = once(call, "credential.create", "", CredentialView, work)
    return CredentialResult(view, replayed, UNSET if replayed else token.text)


def read(call: Call, credential_id: str) -> CredentialView:
    return _view(call.session, _existing(call, credential_id))


def listed(call: Call, query: PageQuery) -> Page[CredentialView]:
    found, cursor = page(call.session, tokens.CREDENTIALS, Credential, query.limit, query.cursor)
    call.session.prefetch(user_slot(each.user_id) for each in found if each.user_id)
    return Page([_view(call.session, credential) for credential in found], cursor)


def revoke(call: Call, credential_id: str) -> CredentialView:
    def work() -> CredentialView:
        credential = _existing(call, credential_id)
        if credential.revoked_at is None:
            credential = replace(credential, revoked_at=call.session.now)
            call.session.save(tokens.credential_slot(credential_id), credential)
            audit.record(call, "credential", "revoke", f"credential/{credential_id}")
        return _view(call.session, credential)

    return transact(call.session, work, repeatable=True)


def _given(caller: Caller, names: list[str]) -> tuple[Permission, ...]:
    if unknown := permissions.unknown(names):
        raise InvalidArgument(f"Unknown permission {unknown[0]!r}. There are: {', '.join(Permission)}")
    given = permissions.named(names)
    if withheld := [permission for permission in given if not caller.holds(permission)]:
        raise PermissionDenied(f"You cannot give a permission that you do not hold: {', '.join(withheld)}")
    return given


def _holder(caller: Caller, user_id: str | None) -> str | None:
    """Whoever has a person's token decides that person's tasks, whatever permissions it lists."""
    if user_id not in (None, caller.user_id) and not caller.holds(Permission.ACT_AS):
        message = f"A credential for another person acts as them, so making one needs {Permission.ACT_AS}"
        raise PermissionDenied(message, permission=str(Permission.ACT_AS))
    return user_id


def _scope(caller: Caller, request: CredentialRequest) -> tuple[str, ...] | None:
    queues = caller.queues if request.queues is UNSET else frozenset(request.queues)
    if queues is None:
        return None
    if caller.queues is not None and (beyond := queues - caller.queues):
        raise PermissionDenied(f"You cannot give a queue outside your own scope: {', '.join(sorted(beyond))}")
    return tuple(sorted(queues))


def _existing(call: Call, credential_id: str) -> Credential:
    credential = call.session.get(tokens.credential_slot(credential_id))
    if credential is None:
        raise NotFound(f"There is no credential {credential_id!r}")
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
        user_active=user.active if user else None,
    )
