"""Between a SCIM user and a directory entry."""

from typing import Any, Generic, TypeAlias
from urllib.parse import quote

import scim2_models as scim

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.people import LANGUAGE_TAG, User
from signoff_core.model.times import zone_names
from signoff_core.services.provisioning.protocol import ROOT
from signoff_core.services.provisioning.repository import Profile


class Email(scim.Email):
    # The library refuses domains such as corp.local, which are common in Active Directory. The directory checks it.
    value: str | None = None


class _User(scim.User[scim.AnyExtension], Generic[scim.AnyExtension]):
    emails: list[Email] | None = None  # type: ignore[assignment]


ScimUser: TypeAlias = _User[scim.EnterpriseUser]

ENTERPRISE = str(scim.EnterpriseUser.__schema__)
ATTRIBUTES = {
    "employeeNumber": "employee_number",
    "costCenter": "cost_center",
    "organization": "organization",
    "division": "division",
}
"""The directory's name for each attribute of the enterprise extension."""


def fields(document: JsonObject) -> dict[str, Any]:
    """Return what a user's document says about their entry and attributes, with None where it says nothing."""
    enterprise, name = document.get(ENTERPRISE, {}), document.get("name", {})
    spelled = " ".join(filter(None, (name.get("givenName"), name.get("familyName"))))
    names = (document.get("displayName"), name.get("formatted"), spelled, document.get("userName"))
    emails = [each for each in document.get("emails", []) if each.get("value")]
    tag = document.get("preferredLanguage") or document.get("locale") or ""
    emails.sort(key=lambda each: (not each.get("primary"), each.get("type") != "work"))
    return {
        "name": next((each for each in names if each and each.strip()), None),
        "email": emails[0]["value"] if emails else None,
        "active": document.get("active"),
        # A provider's odd value must not stop the rest of the person from being provisioned.
        "locale": tag if LANGUAGE_TAG.fullmatch(tag) else None,
        "timezone": document.get("timezone") if document.get("timezone") in zone_names() else None,
        "department": enterprise.get("department") or None,
        "manager": enterprise.get("manager", {}).get("value") or None,
        **{ours: enterprise.get(theirs) or None for theirs, ours in ATTRIBUTES.items()},
    }


def stored(resource: ScimUser) -> JsonObject:
    """Signoff has no passwords, so one that was sent is dropped."""
    return resource.model_dump(exclude={"id", "meta", "password", "groups"}, exclude_none=True)


def resource(user: User, profile: Profile | None, department: str | None) -> ScimUser:
    """Return the provider's own document, corrected wherever the entry has since been changed by other means."""
    document: JsonObject = dict(profile.document) if profile else {"userName": user.id, "active": user.active}
    stated, enterprise = fields(document), dict(document.get(ENTERPRISE, {}))
    if stated["name"] != user.name:
        document["displayName"] = user.name
    if stated["email"] != user.email:
        document["emails"] = [{"value": user.email, "type": "work", "primary": True}] if user.email else None
    if document.get("active", True) not in (None, user.active):
        document["active"] = user.active
    if stated["manager"] != user.manager:
        enterprise["manager"] = reference(user.manager) if user.manager else None
    enterprise["department"] = department
    for theirs, ours in ATTRIBUTES.items():
        enterprise[theirs] = str(user.attributes[ours]) if ours in user.attributes else None
    document[ENTERPRISE] = {name: value for name, value in enterprise.items() if value is not None} or None
    document.pop("schemas", None)
    meta = {"resourceType": "User", "location": reference(user.id)["$ref"]}
    return ScimUser.model_validate({**document, "id": user.id, "meta": meta})


def with_whole_managers(value: Json, name: str = "") -> Json:
    """Entra sends a manager as a bare id, and Okta sends no `$ref`. The schema wants both parts."""
    if name.lower().rpartition(":")[2] == "manager":
        first = value[0] if isinstance(value, list) and value else value
        stated = first if isinstance(first, dict) else {"value": first}
        return {**reference(str(stated["value"])), **stated} if stated.get("value") else None
    if isinstance(value, list):
        return [with_whole_managers(each) for each in value]
    if not isinstance(value, dict):
        return value
    path = value.get("path")
    whole = {
        key: with_whole_managers(part, path if key == "value" and isinstance(path, str) else key)
        for key, part in value.items()
    }
    if isinstance(path, str) and path.lower().rpartition(":")[2] == "manager":
        whole["path"] = f"{ENTERPRISE}:manager"
        return whole if whole.get("value") else {"op": "remove", "path": whole["path"]}
    return whole


def reference(user_id: str) -> JsonObject:
    return {"value": user_id, "$ref": f"{ROOT}/Users/{quote(user_id, safe='')}"}
