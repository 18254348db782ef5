"""Microsoft Teams, through a Workflows webhook.

The flow decides who sees the card, and it may be a whole channel. So the card has no title and no data.
"""

from signoff_core.model.exact import JsonObject
from signoff_core.model.people import User
from signoff_core.services.notifications.channel import Unreachable
from signoff_core.services.notifications.chat import calls, connections
from signoff_core.services.notifications.letters import Item, Letter
from signoff_core.services.notifications.wording import word
from signoff_core.store.session import Session


class TeamsChannel:
    def is_on(self, session: Session) -> bool:
        return "teams" in connections.connected(session)

    def send(self, session: Session, user: User, letter: Letter) -> None:
        settings = connections.settings_of(session, "teams")
        if settings is None:
            raise Unreachable("Teams is no longer connected")
        addressee = _text(f"{word('assignee', letter.language)}: {user.name}")
        card = {
            "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
            "type": "AdaptiveCard",
            "version": "1.4",
            "body": [addressee, *(part for item in letter.items for part in _parts(item, letter))],
        }
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
        body = {"type": "message", "recipient": user.email, "attachments": [attachment]}
        calls.call(session, "teams", "POST", settings.url or "", body)


def _parts(item: Item, letter: Letter) -> list[JsonObject]:
    opens = {"type": "Action.OpenUrl", "title": word("open", letter.language), "url": item.link}
    text = _text(f"{item.label}: {item.number or item.sentence}")
    return [text, {"type": "ActionSet", "actions": [opens]}] if item.link else [text]


def _text(text: str) -> JsonObject:
    """A `TextBlock` would read Markdown. A `TextRun` does not."""
    return {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text}]}
