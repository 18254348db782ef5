"""The embedded host's settings, from `SIGNOFF_*` variables."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

import msgspec

from signoff.host.errors import HostError
from signoff_core.ports.runtime import Config

_FOLDER_SENDER = "signoff@localhost"
_OTHER_SETTINGS = ("smtp_url", "url", "token", "samples", "aws_endpoint", "job_concurrency")
KNOWN_VARIABLES = [f"SIGNOFF_{name.upper()}" for name in (*Config.__struct_fields__, *_OTHER_SETTINGS)]


class _Issuer(msgspec.Struct):
    issuer: str
    audience: str
    namespace: str


@dataclass(frozen=True)
class Settings:
    config: Config
    smtp_url: str

    def origins(self, aws_endpoint: str | None) -> list[str]:
        """Where the console sends uploads."""
        parts = map(urlsplit, filter(None, [self.config.console_url, aws_endpoint]))
        return sorted({f"{part.scheme}://{part.netloc}" for part in parts})


def read_settings(environment: Mapping[str, str], own_url: str) -> Settings:
    try:
        config = Config.from_environment(environment)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).partition(" - at `$.")
        raise HostError(f"SIGNOFF_{field.rstrip('`').upper()} is wrong: {problem}") from error
    try:
        msgspec.json.decode(config.oidc_issuers, type=list[_Issuer])
    except msgspec.DecodeError as error:
        raise HostError(f"SIGNOFF_OIDC_ISSUERS is wrong: {error}") from error
    smtp_url = environment.get("SIGNOFF_SMTP_URL", "")
    if smtp_url and not config.mail_from:
        raise HostError("SIGNOFF_SMTP_URL needs a sender: set SIGNOFF_MAIL_FROM")
    return Settings(
        msgspec.structs.replace(
            config, console_url=config.console_url.rstrip("/") or own_url, mail_from=config.mail_from or _FOLDER_SENDER
        ),
        smtp_url,
    )
