"""Mail through SES."""

from signoff_core.adapters.aws.delivery import delivering
from signoff_core.adapters.aws.service import Service
from signoff_core.ports.messaging import Mail


class SesMailer:
    def __init__(self, service: Service, sender: str) -> None:
        self._service = service
        self._sender = sender

    def send(self, mail: Mail) -> None:
        # Only `step` sends mail, and no other function's cold start should pay for the mail library.
        from signoff_core.adapters.mail_message import compose, in_ascii

        content = {"Raw": {"Data": compose(self._sender, mail).as_bytes()}}
        with delivering():
            self._service.client.send_email(
                FromEmailAddress=self._sender, Destination={"ToAddresses": [in_ascii(mail.to)]}, Content=content
            )
