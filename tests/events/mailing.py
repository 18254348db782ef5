"""Watching the mail that is sent."""

SENDER = "signoff@example.com"


def headlines(site, sent):
    site.settle()
    return [(mail.to.partition("@")[0], mail.subject.partition(":")[0]) for mail in sent]
