"""Doing what the demo tells a newcomer to do."""

import os
import subprocess


def follow_the_printed_commands(site):
    """They must take one more request to approval, in a shell that knows nothing of this one."""

    def approved():
        return len(site.items("/v1/instances?view=managed&status=approved"))

    before = approved()
    script = "\n".join(line for line in site.log.read_text().splitlines() if line.startswith("  "))
    shell = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        env={"PATH": os.environ["PATH"]},
        cwd=site.log.parent,
        capture_output=True,
        text=True,
    )
    assert shell.returncode == 0, shell.stderr
    assert approved() == before + 1
