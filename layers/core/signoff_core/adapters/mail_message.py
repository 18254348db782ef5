"""A mail as the bytes that every mailer sends."""

from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formataddr, formatdate, parseaddr
from hashlib import sha256

import idna

from signoff_core.ports.messaging import DeliveryFault, Mail


def stable_name(mail: Mail) -> str:
    """The same for a repeated delivery, so that a mailbox can drop the copy."""
    return sha256(f"{mail.id}\n{mail.to}".encode()).hexdigest()[:32]


def in_ascii(address: str) -> str:
    """With an international domain in IDNA, which SES needs and every SMTP server takes."""
    mailbox, at, domain = address.rpartition("@")
    if not mailbox.isascii():
        raise DeliveryFault(f"{address!r} has other than ASCII characters before the @")
    try:
        return address if domain.isascii() else mailbox + at + idna.encode(domain, uts46=True).decode()
    except idna.IDNAError as error:
        raise DeliveryFault(f"{address!r} has no valid domain: {error}") from error


def compose(sender: str, mail: Mail) -> EmailMessage:
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    try:
        message["To"] = Address(addr_spec=in_ascii(mail.to))
    except (ValueError, IndexError, MessageError) as error:
        raise DeliveryFault(f"{mail.to!r} is not one mail address") from error
    name, address = parseaddr(sender)
    address = in_ascii(address)
    message["From"] = formataddr((name, address))
    # The library decodes `=?charset?...?=` in what it is given, which would let a title smuggle in other text.
    message["Subject"] = " ".join(mail.subject.split()).replace("=?", "= ?")
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = f"<{stable_name(mail)}@{address.rpartition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(mail.text)
    if mail.html:
        message.add_alternative(mail.html, subtype="html")
    return message
