"""What `signoff serve` prints when it is ready."""

import shlex
import shutil
import sys
from pathlib import Path

from signoff.host.console import NOT_BUILT
from signoff.host.data_directory import TOKEN_FILE
from signoff.host.server import Server

FIRST_RUN = "To make your account and set up your company, open this link. It works once, for a day:"


def for_server(server: Server) -> str:
    token_file = shlex.quote(str(server.options.data.resolve() / TOKEN_FILE))
    lines = [f"Signoff is at {server.url}", f"The administrator's token is in {token_file}"]
    if not server.console.is_built:
        lines.append(NOT_BUILT)
    elif server.setup_link:
        lines += ["", FIRST_RUN, "", f"  {server.setup_link}"]
    if server.demo:
        commands = [
            *_onto_path(),
            f'export SIGNOFF_URL={server.url} SIGNOFF_TOKEN="$(cat {token_file})"',
            *server.demo.commands,
        ]
        lines += ["", "Open that address and pick a person, or take a request to approval in another terminal:", ""]
        lines += [f"  {command}" for command in commands]
    return "\n".join([*lines, ""])


def _onto_path() -> list[str]:
    programs = Path(sys.executable).parent
    if shutil.which("signoff") == str(programs / "signoff"):
        return []
    return [f'export PATH={shlex.quote(str(programs))}:"$PATH"']
