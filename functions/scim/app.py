"""SCIM 2.0, as RFC 7644 defines it."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias
from urllib.parse import quote

from msgspec import Struct, to_builtins
from scim2_models import Resource

from signoff_core.http import Api, File
from signoff_core.http.dialects import SCIM
from signoff_core.model import exact
from signoff_core.model.exact import JsonObject
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.provisioning import discovery, groups, protocol, users
from signoff_core.services.provisioning.protocol import ROOT

handler = api = Api(SCIM)

Kind: TypeAlias = Literal["Users", "Groups"]
Catalogue: TypeAlias = Literal["ResourceTypes", "Schemas"]

_KINDS: dict[str, Any] = {"Users": users, "Groups": groups}
_READS: dict[str, Any] = {"needs": Permission.DIRECTORY_WRITE}
_WRITES: dict[str, Any] = {**_READS, "consumes": {SCIM.media_type: {}}}


class Query(Struct, rename="camel", omit_defaults=True):
    """Other parameters are ignored, because Entra adds its feature flags here."""

    filter: str | None = None
    start_index: int | None = None
    count: int | None = None
    attributes: str | None = None
    excluded_attributes: str | None = None


@api.get(f"{ROOT}/ServiceProviderConfig", **_READS)
def get_configuration() -> File:
    return _reply(protocol.shown(discovery.configuration()))


@api.get(f"{ROOT}/{{catalogue}}", **_READS)
def list_catalogue(catalogue: Catalogue) -> File:
    entries = discovery.catalogue()[catalogue]
    return _reply(protocol.listing(entries, len(entries)))


@api.get(f"{ROOT}/{{catalogue}}/{{entry_id}}", **_READS)
def get_catalogue_entry(catalogue: Catalogue, entry_id: str) -> File:
    for entry in discovery.catalogue()[catalogue]:
        if entry.id == entry_id:
            return _reply(protocol.shown(entry))
    raise protocol.missing(entry_id)


@api.get(f"{ROOT}/{{kind}}", **_READS)
@protocol.tolerantly()
def list_resources(call: Call, kind: Kind, query: Query) -> File:
    return _found(call, kind, to_builtins(query))


@api.post(f"{ROOT}/{{kind}}/.search", **_WRITES)
@protocol.tolerantly()
def search_resources(call: Call, kind: Kind, body: bytes) -> File:
    return _found(call, kind, protocol.document(body))


@api.post(f"{ROOT}/.search", **_WRITES)
@protocol.tolerantly()
def search_everything(call: Call, body: bytes) -> File:
    request = protocol.search_request(users.MODEL | groups.MODEL, protocol.document(body))
    window = protocol.window(request)
    people, total = users.find(call, request)
    rest = {"start_index": max(window.start - total, 0) + 1, "count": window.stop - window.start - len(people)}
    teams, more = groups.find(call, request.model_copy(update=rest))
    return _reply(protocol.listing([*people, *teams], total + more, request))


@api.post(f"{ROOT}/{{kind}}", **_WRITES)
@protocol.tolerantly()
def create_resource(call: Call, kind: Kind, query: Query, body: bytes) -> File:
    return _one(kind, query, lambda: _KINDS[kind].create(call, protocol.document(body)), 201)


@api.get(f"{ROOT}/{{kind}}/{{resource_id}}", **_READS)
@protocol.tolerantly()
def get_resource(call: Call, kind: Kind, resource_id: str, query: Query) -> File:
    return _one(kind, query, lambda: _KINDS[kind].read(call, resource_id))


@api.put(f"{ROOT}/{{kind}}/{{resource_id}}", **_WRITES)
@protocol.tolerantly()
def replace_resource(call: Call, kind: Kind, resource_id: str, query: Query, body: bytes) -> File:
    return _one(kind, query, lambda: _KINDS[kind].replace(call, resource_id, protocol.document(body)))


@api.patch(f"{ROOT}/{{kind}}/{{resource_id}}", **_WRITES)
@protocol.tolerantly()
def patch_resource(call: Call, kind: Kind, resource_id: str, query: Query, body: bytes) -> File:
    return _one(kind, query, lambda: _KINDS[kind].patch(call, resource_id, protocol.document(body)))


@api.delete(f"{ROOT}/{{kind}}/{{resource_id}}", **_WRITES)
@protocol.tolerantly()
def delete_resource(call: Call, kind: Kind, resource_id: str, query: Query) -> File:
    _KINDS[kind].delete(call, resource_id)
    return File(b"", SCIM.media_type, status=204)


def _found(call: Call, kind: Kind, parameters: JsonObject) -> File:
    request = protocol.search_request(_KINDS[kind].MODEL, parameters)
    resources, total = _KINDS[kind].find(call, request)
    return _reply(protocol.listing(resources, total, request))


def _one(kind: Kind, query: Query, work: Callable[[], Resource[Any]], status: int = 200) -> File:
    """The query is read first, so that a bad one is refused before anything changes."""
    request = protocol.search_request(_KINDS[kind].MODEL, to_builtins(query))
    resource = work()
    headers = {"Location": f"{ROOT}/{kind}/{quote(str(resource.id), safe='@')}"} if status == 201 else {}
    return File(exact.dumps(protocol.shown(resource, request)), SCIM.media_type, headers=headers, status=status)


def _reply(document: JsonObject) -> File:
    return File(exact.dumps(document), SCIM.media_type)
