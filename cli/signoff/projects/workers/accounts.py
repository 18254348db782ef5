"""Does the "Create accounts" step of onboarding. Set SIGNOFF_URL and SIGNOFF_TOKEN, and end it with Ctrl-C."""

import logging
import re
import signal

from signoff.client import Client, models
from signoff.client.worker import GiveUp, Worker


def create_accounts(work: models.Work) -> dict[str, str]:
    """Work may come twice, so a real one would first look whether the account exists."""
    login = ".".join(re.findall(r"[a-z]+", work.data["name"].lower()))
    if not login:
        raise GiveUp("A login needs a name in Latin letters")
    return {"login": login, "email": f"{login}@example.com"}


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("signoff").setLevel(logging.INFO)
    with Client() as client:
        worker = Worker(client, "accounts", create_accounts)
        for name in (signal.SIGINT, signal.SIGTERM):
            signal.signal(name, lambda *_: worker.stop())
        worker.run()


if __name__ == "__main__":
    main()
