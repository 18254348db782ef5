"""The command line in this process, against a site."""

from functools import partial
from typing import NamedTuple

from typer.testing import CliRunner

import signoff.client
from signoff.cli.main import app
from signoff_core.model import exact
from tests.sdk.connecting import URL, Wire


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def ok(self):
        """What a success printed. Anything else fails the test, showing why."""
        assert self.code == 0, self.err
        return self.out

    @property
    def json(self):
        return exact.loads(self.out)


def run(*arguments, stdin=None):
    result = CliRunner().invoke(app, [str(each) for each in arguments], input=stdin, catch_exceptions=False)
    return Ran(result.exit_code, result.stdout, result.stderr)


def command_line(site, monkeypatch, wire=None):
    monkeypatch.setenv("SIGNOFF_URL", URL)
    monkeypatch.setenv("SIGNOFF_TOKEN", site.token)
    monkeypatch.setattr(signoff.client, "Client", partial(signoff.client.Client, transport=wire or Wire(site)))
    return run
