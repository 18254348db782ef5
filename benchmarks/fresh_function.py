"""One call of one function in a new process, with its real DynamoDB adapter talking to a stand-in on loopback."""

import base64
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from signoff.host.assets import ROOT
from signoff_core.adapters.aws import items
from signoff_core.ports.table import Put, Table

# Run with -c, so that nothing but the function is imported. `ru_maxrss` would start from this process's own peak.
_PROGRAM = """
import json, runpy, sys, time
from types import SimpleNamespace
app, event, data = sys.argv[1:]
event = json.load(open(event))
began, context = time.perf_counter(), SimpleNamespace()
handler = runpy.run_path(app)["handler"]
if data:
    from pathlib import Path
    import botocore.session, gc
    from signoff_core.adapters.embedded import embedded_runtime
    clients = [botocore.session.get_session().create_client(name) for name in ("dynamodb", "s3")]
    gc.freeze()
    context.runtime = embedded_runtime(Path(data))
reply = handler(event, context)
while reply.get("done") is False:
    reply = handler(event, context)
seconds = time.perf_counter() - began
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([seconds, int(peak.split()[1]) / 1024, reply.get("statusCode", 200), reply.get("body", "")[:300]]))
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def function(name: str) -> Path:
    return ROOT / "functions" / name / "app.py"


def call(app: Path, event: Any, directory: Path, *, endpoint: str = "", status: int = 200) -> Usage:
    """With no `endpoint` it runs on the directory's SQLite table, and holds two AWS clients as it would on Lambda."""
    event_file = directory / "event.json"
    event_file.write_text(json.dumps(event))
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPYCACHEPREFIX": str(directory / "bytecode"),
        "AWS_ACCESS_KEY_ID": "local",
        "AWS_SECRET_ACCESS_KEY": "local",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "SIGNOFF_TABLE": "bench",
        "SIGNOFF_AWS_ENDPOINT": endpoint,
    }
    command = [sys.executable, "-c", _PROGRAM, str(app), str(event_file), "" if endpoint else str(directory)]
    seconds, megabytes, got, body = json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])
    if got != status:
        raise RuntimeError(f"{app} answered {got}: {body}")
    return Usage(seconds, megabytes)


@contextmanager
def dynamodb_reading(table: Table) -> Iterator[str]:
    """Answers reads from the table, and accepts writes without keeping them, so that one call can be repeated."""

    def found(keys: list[Any]) -> list[Any]:
        stored = table.batch_get([items.read_key(key) for key in keys])
        return [items.action(Put(item))[1]["Item"] for item in stored.values()]

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply: dict[str, Any] = {}
            if "Key" in request:
                reply = {"Item": found([request["Key"]])[0]}
            elif "RequestItems" in request:
                reply = {"Responses": {"bench": found(request["RequestItems"]["bench"]["Keys"])}}
            body = json.dumps(reply, default=lambda raw: base64.b64encode(raw).decode()).encode()
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
