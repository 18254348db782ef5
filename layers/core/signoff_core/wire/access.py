"""Credentials, sign-in and the audit log."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.model.exact import JsonObject
from signoff_core.model.people import Permission
from signoff_core.wire.common import Id, Line, PageQuery, Strict
from signoff_core.wire.directory import Ids, Moment, check_moments


class CredentialRequest(Strict, kw_only=True):
    """With no `queues`, the credential has the queue scope of its maker."""

    name: Id
    permissions: Ids
    user_id: Id | UnsetType = UNSET
    queues: Ids | UnsetType = UNSET
    expires_at: Moment | UnsetType = UNSET
    definitions: Annotated[list[Id], Meta(min_length=1, max_length=200)] | UnsetType = UNSET
    """Keys or ids. The credential then reaches only these definitions and their requests."""

    def __post_init__(self) -> None:
        check_moments(self.expires_at)


class CredentialView(Struct):
    id: str
    name: str
    permissions: list[Permission]
    user_id: str | None
    queues: list[str] | None
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None
    effective_permissions: list[Permission] = []
    """What the token can use now: only what its user holds too, and nothing once it is revoked or expired."""
    user_active: bool | None = None
    """Null for a credential with no user. The token of an inactive user is refused."""
    definitions: list[str] | None = None
    """The ids of the definitions to which it is limited."""


class CredentialResult(Struct):
    credential: CredentialView
    deduplicated: bool
    token: str | UnsetType = UNSET
    """Only in the first reply."""


class SignInIssuer(Struct):
    issuer: str
    client_id: str | None
    audience: str


class SignIn(Struct):
    issuers: list[SignInIssuer]


class AuditQuery(PageQuery, kw_only=True):
    q: Line = ""
    """Words of the names of the people, credentials and processes in an entry."""
    category: Line = ""
    action: Line = ""
    resource: Annotated[str, Meta(max_length=1024)] = ""
    user_id: Line = ""
    credential_id: Line = ""
    since: Moment | UnsetType = UNSET
    until: Moment | UnsetType = UNSET


class AuditChange(Struct):
    field: str
    before: Any
    after: Any


class AuditView(Struct):
    id: str
    at: datetime
    category: str
    action: str
    resource: str | None
    user_id: str | None
    credential_id: str | None
    request_id: str
    detail: JsonObject
    user_name: str | None = None
    credential_name: str | None = None
    resource_name: str | None = None
    changes: list[AuditChange] = []
    """The detail as a list of values, with names in place of the ids of people and processes."""
