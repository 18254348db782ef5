"""What a bystander and an unrelated timer suffer while one thing is slow or broken. Linux only."""

import resource
import socket
import sqlite3
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from benchmarks import workload
from benchmarks.figures import Figure, ms, timed
from benchmarks.serving import Host, served
from signoff_core.model import exact
from signoff_core.model.exact import JsonObject

_TIMER_SECONDS = 1.2
_WATCHED_SECONDS = 3
_EXTRA_SECONDS = 0.25
_LATE_SECONDS = 2

Trouble = Callable[[], object]


def measure(directory: Path) -> Iterator[Figure]:
    with _dripping() as port:
        settings = {
            "ALLOW_PRIVATE_WEBHOOKS": "true",
            "SMTP_URL": f"smtp://127.0.0.1:{port}",
            "MAIL_FROM": "a@example.com",
        }
        with served(directory / "served", **{f"SIGNOFF_{name}": value for name, value in settings.items()}) as host:
            api = host.connect().set_up()
            timer = workload.line({})
            timer["body"]["graph"]["nodes"][1] |= {"shape": "wf-timer", "data": {"delayMinutes": Decimal("0.02")}}
            api.publish("timer", timer)
            idle, _ = _watch(host, lambda: None)
            for name, trouble in _troubles(host, api, port):
                slowest, late = _watch(host, trouble, writes=name != "a full disk")
                met = slowest <= idle + _EXTRA_SECONDS and late <= _LATE_SECONDS
                shown = ms(slowest) + (f"; a timer {late:.1f} s late" if late else "")
                yield Figure(
                    f"A bystander's slowest call during {name}",
                    shown,
                    f"idle {ms(idle)}",
                    "",
                    "idle + 250 ms; 2 s",
                    met,
                )


def _watch(host: Host, trouble: Trouble, *, writes: bool = True) -> tuple[float, float]:
    """Return the bystander's slowest call, and how late a timer that was set during the trouble fired."""
    api, slowest = host.connect(), 0.0
    with ThreadPoolExecutor() as pool:
        running, until = pool.submit(trouble), time.monotonic() + _WATCHED_SECONDS
        timer = api.start({}, "timer")["id"] if writes else None
        while not running.done() or time.monotonic() < until:
            slowest = max(slowest, timed(lambda: api.call("GET", "/v1/tasks?limit=5", user="bob")))
            slowest = max(slowest, timed(lambda: api.start({})) if writes else 0)
            time.sleep(0.02)
        running.result()
    if timer is None:
        return slowest, 0
    ended = api.call("GET", f"/v1/instances/{timer}")
    began, end = (datetime.fromisoformat(ended[name] or "9999-01-01T00:00Z") for name in ("started_at", "ended_at"))
    return slowest, (end - began).total_seconds() - _TIMER_SECONDS


def _troubles(host: Host, api: workload.Api, dripping_port: int) -> Iterator[tuple[str, Trouble]]:
    def refused(definition: str, data: JsonObject, status: int) -> None:
        body = exact.dumps({"definition": definition, "input": data})
        if (answered := api.send("POST", "/v1/instances", api.headers(workload.STARTER), body)[0]) != status:
            raise RuntimeError(f"Starting {definition} gave {answered}")

    fields = {
        "name": {"pattern": "^([A-Za-z]+ ?)*$"},
        "code": {"pattern": r"^(a|aa|a{3})+(?=b)\1$"},
        "rows": {"uniqueItems": True},
    }
    api.publish("form", workload.specification() | {"input_type": {"kind": "OBJECT", "schema": {"properties": fields}}})
    slow_texts = {"name": "Maria Fernanda Gonzalez Rodriguez Jr.", "code": "a" * 200}
    yield "patterns that never finish", lambda: [refused("form", slow_texts, 400) for _ in range(4)]
    yield (
        "uniqueItems on 2,000 rows",
        lambda: [api.start({"rows": [{"n": n} for n in range(2000)]}, "form") for _ in range(9)],
    )

    with _no_room(host):
        yield "a full disk", lambda: [refused("reference", {}, 503) for _ in range(20)]

    edited = f"/v1/instances/{workload.edit_large_table(api)}/evidence"
    yield "evidence of 120 edits of a 115 KB table", lambda: api.send("GET", edited, api.headers(), b"")

    for number in range(40):
        api.publish(f"managed{number}", workload.specification())
        grants = [{"right": "START", "subject": "everyone"}, {"right": "MANAGE", "subject": "user:cat"}]
        api.call("PUT", f"/v1/workflow-definitions/managed{number}/grants", {"grants": grants})
        api.start({}, f"managed{number}")
    yield (
        "lists for a manager of 40 definitions",
        lambda: [api.call("GET", "/v1/instances?view=managed", user="cat") for _ in range(20)],
    )

    yield "a request that outgrows its item", _oversized(api)
    yield "a damaged timer row and a damaged request", lambda: _damage(host, api)

    api.call("POST", "/v1/webhooks", {"url": f"http://127.0.0.1:{dripping_port}/"})
    yield "a webhook that never answers", lambda: [api.start({}) for _ in range(20)]
    api.call("PATCH", "/v1/users/ann", {"email": "ann@example.com"})
    yield "mail to a server that drips", lambda: [api.start({}) for _ in range(20)]


def _oversized(api: workload.Api) -> Trouble:
    users = [{"id": uuid.uuid4().hex, "name": "Voter", "roles": ["voters"]} for _ in range(500)]
    api.call("POST", "/v1/directory/import", {"users": users})
    step = {"assigneeRule": "role:voters", "approvalMode": "countersign", "repeatApprover": "skip"}
    api.publish("huge", workload.line(*[step] * 45))
    instance = api.start({}, "huge")
    while len(instance["tasks"]) > 1:
        instance = api.approve(instance)

    def outgrow() -> None:
        path = f"/v1/instances/{api.approve(instance)['id']}"
        while not (now := api.call("GET", path))["incidents"]:
            if now["status"] != "running":
                raise RuntimeError("The request never outgrew its item")
            time.sleep(0.5)
        api.call("POST", f"{path}/cancel", {})

    return outgrow


def _damage(host: Host, api: workload.Api) -> None:
    broken, namespace = api.start({})["id"], api.call("GET", "/v1/me")["namespace_id"]
    with closing(sqlite3.connect(host.data / "signoff.db", timeout=10)) as database, database:
        while not database.execute(
            "UPDATE items SET body = x'00' WHERE pk = ?", [f"{namespace}|request|{broken}"]
        ).rowcount:
            # The request is still in the journal.
            database.commit()
            time.sleep(0.1)
        database.execute(
            "INSERT INTO items (pk, sk, rev, fmt, body) VALUES (?, '0', 1, 1, x'00')", [f"{namespace}|pending|0"]
        )
    for _ in range(20):
        api.call("GET", "/v1/instances")


@contextmanager
def _no_room(host: Host) -> Iterator[None]:
    """A limit on the size of files fails every write, as a full disk does."""
    before = resource.prlimit(host.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(host.pid, resource.RLIMIT_FSIZE, (1, before[1]))
    try:
        yield
    finally:
        resource.prlimit(host.pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def _dripping() -> Iterator[int]:
    """A server that sends one byte a second to whoever connects, and never finishes a line."""

    def drip(connection: socket.socket) -> None:
        with suppress(OSError), connection:
            while not threading.Event().wait(1):
                connection.sendall(b"2")

    def accept() -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=drip, args=[listener.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1]
