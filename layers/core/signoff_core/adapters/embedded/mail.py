"""Mail through an SMTP server, or into a folder."""

import smtplib
import socket
import ssl
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote, urlsplit

from signoff_core.adapters.embedded.files import write_durably
from signoff_core.adapters.mail_message import compose, stable_name
from signoff_core.ports.messaging import DeliveryFault, Mail
from signoff_core.ports.sockets import hanging_up_after

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_CONNECT_SECONDS = 4
EXCHANGE_SECONDS = 20.0


class FolderMailer:
    def __init__(self, folder: Path, sender: str) -> None:
        self._folder = folder
        self._sender = sender

    def send(self, mail: Mail) -> None:
        try:
            write_durably(self._folder / f"{stable_name(mail)}.eml", compose(self._sender, mail).as_bytes())
        except OSError as error:
            raise DeliveryFault(f"the mail folder cannot be written: {error}") from error


class SmtpMailer:
    def __init__(self, url: str, sender: str) -> None:
        self._url = urlsplit(url)
        if self._url.scheme not in _PORTS or not self._url.hostname:
            raise ValueError("the mail server is written smtp://, smtp+starttls:// or smtps://[user:password@]host")
        self._address = (self._url.hostname, self._url.port or _PORTS[self._url.scheme])
        self._sender = sender

    def send(self, mail: Mail) -> None:
        message = compose(self._sender, mail)
        try:
            with ExitStack() as stack, self._connect(stack) as server:
                if self._url.scheme == "smtp+starttls":
                    server.starttls(context=ssl.create_default_context())
                if self._url.username:
                    server.login(unquote(self._url.username), unquote(self._url.password or ""))
                server.send_message(message)
        except OSError as error:
            raise DeliveryFault(f"the mail server did not take the message: {error}") from error

    def _connect(self, stack: ExitStack) -> smtplib.SMTP:
        """The deadline starts before the TLS handshake and the greeting, either of which a server can drag out."""
        is_tls = self._url.scheme == "smtps"

        class Limited(smtplib.SMTP):
            def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
                plain = socket.create_connection((host, port), _CONNECT_SECONDS)
                plain.settimeout(None)
                stack.enter_context(hanging_up_after(EXCHANGE_SECONDS, plain))
                return ssl.create_default_context().wrap_socket(plain, server_hostname=host) if is_tls else plain

        return Limited(*self._address)
