"""Where the part of a SCIM resource is kept that the directory has no place for."""

import hashlib
import unicodedata

from msgspec import Struct

from signoff_core.model.exact import JsonObject
from signoff_core.model.people import User
from signoff_core.services.directory.repository import BY_TERM, USERS
from signoff_core.store.items import Items, NamedIndex
from signoff_core.store.keys import IndexEntries


class Profile(Struct, frozen=True):
    """A user as the provider last stated them."""

    id: str
    document: JsonObject
    deleted: bool = False
    """History refers to people, so the directory keeps a deleted user, inactive. SCIM no longer shows them."""


class ProvisionedGroup(Struct, frozen=True):
    id: str
    """The name of the Signoff group. It stays when the provider renames the group, because processes refer to it."""
    display_name: str
    external_id: str | None = None


def name_key(name: str) -> str:
    return hashlib.sha256(unicodedata.normalize("NFC", name.lower()).encode()).hexdigest()


LISTED_USERS = BY_TERM[User][0]
BY_EXTERNAL_ID = NamedIndex(Profile, "a", "scim-external|{0}")
DELETED = NamedIndex(Profile, "b", "scim-deleted")
"""Each has the position that its user has in `LISTED_USERS`."""


def _indexed(profile: Profile, user_id: str) -> IndexEntries:
    if profile.deleted:
        assert USERS.indexed
        _, position = USERS.indexed(User(user_id, user_id), user_id)[LISTED_USERS.index]
        return DELETED.entry(position)
    external_id = profile.document.get("externalId")
    return BY_EXTERNAL_ID.entry(user_id, name_key(external_id)) if external_id else {}


PROFILES = Items(Profile, "scim-user|{0}", indexed=_indexed)
USER_NAMES = Items(str, "scim-name|{0}")
"""By `name_key`, the id of the user who has the name."""
GROUPS = Items(ProvisionedGroup, "scim-groups", "{0}")
GROUP_MEMBERS = Items(bool, "scim-members|{0}", "{1}")
"""Everyone whom SCIM has put in the group. The directory's own member rows leave out inactive people."""
