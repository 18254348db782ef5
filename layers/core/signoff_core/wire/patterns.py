"""What a text may hold. A refusal shows the description, never the pattern."""

from msgspec import Meta

from signoff_core.model.calendars import COUNTRY, HOURS
from signoff_core.model.messages import msg

# `$` also matches before a final newline, hence the lookaheads.
ONE_LINE = Meta(pattern=r"^[^\x00-\x1f\x7f]*$(?!\n)", description="text on one line, with no control character")
TEXT = Meta(pattern=r"^[^\x00]*$", description="text with no NUL character")
TITLE = Meta(
    pattern=r"^(?=.*\S)[^\x00-\x1f\x7f]*$(?!\n)",
    description="text on one line that is not blank, with no control character",
)
REASON = Meta(pattern=r"^(?=\s*\S)[^\x00]*$", description="text that is not blank, with no NUL character")
PLAIN_NAME = Meta(
    pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$(?!\n)",
    description="a name of ASCII letters, digits, '.', '_' and '-' that starts with a letter or digit",
)
FILE_NAME = Meta(
    pattern=r"^[^\x00-\x1f\x7f/\\]*$(?!\n)", description="a file name with no slash, backslash or control character"
)
# A key is one segment of a URL, where "." and ".." cannot be.
KEY_PATTERN = r"^(?!\.\.?$)[^\x00-\x1f\x7f-\x9f/\\]+$(?!\n)"
KEY = Meta(
    pattern=KEY_PATTERN, description="a name other than '.' or '..', with no slash, backslash or control character"
)

SECRET = Meta(pattern=r"^[!-~]+$(?!\n)", description="ASCII text with no spaces")
WEB_ADDRESS = Meta(pattern=r"^https?://[!-~]+$(?!\n)", description="an address that begins with http:// or https://")

IN_WORDS = {
    str(SECRET.pattern): msg("value.no_spaces"),
    str(WEB_ADDRESS.pattern): msg("value.web_address"),
    str(HOURS.pattern): msg("value.hours"),
    str(COUNTRY.pattern): msg("value.country"),
    str(ONE_LINE.pattern): msg("value.one_line"),
    str(TEXT.pattern): msg("value.text"),
    str(TITLE.pattern): msg("value.title"),
    str(REASON.pattern): msg("value.reason"),
    str(PLAIN_NAME.pattern): msg("value.plain_name"),
    str(FILE_NAME.pattern): msg("value.file_name"),
    KEY_PATTERN: msg("value.key"),
}
"""The same descriptions for the console, by pattern."""


def explained(error: Exception) -> str:
    """The message of a `msgspec.ValidationError`, with a description where it has a pattern."""
    message = str(error)
    for rule in (ONE_LINE, TEXT, TITLE, REASON, PLAIN_NAME, FILE_NAME, KEY, SECRET, WEB_ADDRESS, HOURS, COUNTRY):
        message = message.replace(f"`str` matching regex {rule.pattern!r}", str(rule.description))
    return message
