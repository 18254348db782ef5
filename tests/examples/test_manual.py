import re
from functools import partial

import signoff.client
from signoff.host.assets import ROOT
from tests.sdk.connecting import URL, Wire


def test_the_programs_in_the_sdk_manual_run(site, monkeypatch, capsys):
    monkeypatch.setattr(signoff.client, "Client", partial(signoff.client.Client, URL, site.token, transport=Wire(site)))
    for program in re.findall(
        r"```python\n(from .*?)```", (ROOT / "docs/reference/sdk.md").read_text("utf-8"), re.DOTALL
    ):
        exec(program, {})
    assert "approved" in capsys.readouterr().out.splitlines()
    assert site.approve(site.start({"amount": 7}, "claim", "alex"), "lina")["output"] == 7
