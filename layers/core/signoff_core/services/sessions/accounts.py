"""What a change to people in the directory means for their signing in. Every such change is made inside `changing`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from msgspec import UNSET

from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission, User
from signoff_core.services.auth.repository import SIGN_IN_SETTINGS, sign_in_settings
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.notifications.chat import connections
from signoff_core.services.sessions import addresses, lifecycle
from signoff_core.wire.directory import UserChanges


@contextmanager
def changing(call: Call, changes: Mapping[str, UserChanges], *, dry_run: bool = False) -> Iterator[None]:
    """`changes` are by user id."""
    session, reader = call.session, DirectoryReader(call.session)
    SIGN_IN_SETTINGS.prefetch(session)
    stored = reader.users(list(changes)).values()
    if sign_in_settings(session).mail or connections.takes_decisions(session):
        for user in stored:
            _require_may_set_address(call.caller, user, changes[user.id])
    if dry_run:
        yield
        return
    # The sessions of an inactive person are refused. They must not come back to life with the person.
    for user in stored:
        if not user.active and changes[user.id].active is True:
            lifecycle.end_all(call, user.id)
    yield
    # Read again, so that an address is missed neither here nor by someone who is just now turning sign-in by mail on.
    SIGN_IN_SETTINGS.forget(session)
    if sign_in_settings(session).mail:
        addresses.register(session, reader.users([key for key, each in changes.items() if each.email]).values())


def _require_may_set_address(caller: Caller, user: User, changes: UserChanges) -> None:
    """Whoever sets an address can sign in as its holder, so even a first address must not raise the caller's rights."""
    if changes.email is UNSET or addresses.digest(changes.email) == addresses.digest(user.email):
        return
    if (user.email or not caller.permissions.issuperset(user.permissions)) and not caller.holds(Permission.ACT_AS):
        message = msg("session.address_is_key", user=user.id, permission=Permission.ACT_AS)
        raise PermissionDenied(message, permission=str(Permission.ACT_AS), field="email")
