"""Every channel, and which of them reach a person."""

from signoff_core.services.common.call import Call
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.notifications.channel import Channel
from signoff_core.services.notifications.chat.cards import CardChannel
from signoff_core.services.notifications.chat.teams import TeamsChannel
from signoff_core.services.notifications.mail import MailChannel
from signoff_core.services.notifications.repository import PREFERENCES
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChannelName, Preferences, PreferencesView

CHANNELS: dict[ChannelName, Channel] = {
    "mail": MailChannel(),
    "slack": CardChannel("slack"),
    "feishu": CardChannel("feishu"),
    "teams": TeamsChannel(),
}


def available(session: Session) -> list[ChannelName]:
    return [name for name, channel in CHANNELS.items() if channel.is_on(session)]


def preferences_of(session: Session, user_id: str) -> Preferences:
    return PREFERENCES.get(session, user_id) or Preferences()


def read_preferences(call: Call) -> PreferencesView:
    stored = preferences_of(call.session, call.caller.person().id)
    return PreferencesView(stored.channels, stored.digest, available(call.session))


@command("preferences.save")
def save_preferences(call: Call, stated: Preferences) -> PreferencesView:
    require_match(call, read_preferences(call))
    PREFERENCES.save(call.session, stated, call.caller.person().id)
    return PreferencesView(stated.channels, stated.digest, available(call.session))
