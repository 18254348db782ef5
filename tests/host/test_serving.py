"""`signoff serve`, as a process and over HTTP."""

import os
import socket
import stat

import httpx
import pytest

from signoff.host.asgi import BODY_BYTES
from tests.host.processes import RemoteSite, eventually, free_port, served, signoff
from tests.host.races import race_countersigners, race_publishers
from tests.support.graphs import Graph
from tests.support.site import Caller

INDEX = b"<!doctype html><title>Signoff</title>"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("host") / "data"


@pytest.fixture(scope="module")
def host(data):
    console = data.with_name("console")
    (console / "assets").mkdir(parents=True)
    (console / "index.html").write_bytes(INDEX)
    (console / "assets" / "main-1a2b.js").write_text("export {}")
    settings = {"SIGNOFF_CONSOLE_DIR": str(console)}
    with served(data, "--test-clock", env=os.environ | settings) as site:
        yield site.hire()


def test_only_its_owner_can_read_the_data_and_the_token(host, data):
    assert [stat.S_IMODE(path.stat().st_mode) for path in (data, data / "admin-token")] == [0o700, 0o600]
    assert host.token not in host.log.read_text()


def test_fifty_countersigners_at_once_all_succeed_and_the_next_step_starts_once(host):
    race_countersigners(host, 50)


def test_racing_publishers_have_one_winner(host):
    race_publishers(host, 16)


def test_a_timer_fires_with_nobody_asking_and_mail_lands_in_the_folder(host, data):
    host.publish(Graph().node("wait", "timer", delayMinutes=0).approval("A", "eve").line(), "prompt")
    request = host.start(definition="prompt")
    assert eventually(lambda: host.open_tasks(request)) == ["A:eve"]
    assert eventually(lambda: [mail for mail in data.glob("mail/*.eml") if "To: eve@example.com" in mail.read_text()])


def test_moving_the_clock_returns_once_all_that_is_due_has_happened(host):
    host.publish(Graph().node("wait", "timer", delayMinutes=600).line(), "slow")
    request = host.start(definition="slow")
    host.pass_minutes(590)
    assert host.instance(request)["status"] == "running"
    host.pass_minutes(10)
    assert host.instance(request)["status"] == "approved"


def test_only_an_administrator_moves_the_clock_and_only_forward(host):
    assert Caller(host.host, None).post("/_dev/clock", {"advance_ms": 1}).status == 401
    assert host.credential("instances:read").post("/_dev/clock", {"advance_ms": 1}).status == 403
    for body in ({"advance_ms": -1}, {"advance_ms": 10**30}, {"advance_ms": "1"}, {}, b"{", b"\xff"):
        assert host.post("/_dev/clock", body).refusal == (400, "INVALID_ARGUMENT")


def test_the_console_is_served_under_a_strict_policy(host):
    page, script = host.get("/"), host.get("/assets/main-1a2b.js")
    policy = dict(part.strip().split(" ", 1) for part in page.headers["content-security-policy"].split(";"))
    assert (page.content, page.headers["cache-control"]) == (INDEX, "no-cache")
    assert (policy["default-src"], policy["script-src"]) == ("'none'", "'self'")
    assert policy["connect-src"].split() == ["'self'", host.url]
    assert "javascript" in script.headers["content-type"]
    assert "immutable" in script.headers["cache-control"]
    assert host.get("/assets/..%2f..%2fdata/admin-token").refusal == (404, "NOT_FOUND")


def test_a_user_id_may_be_chinese_and_a_repeated_header_is_not_taken_for_one(host):
    host.hire([{"id": "张三", "name": "张三"}], [])
    assert host.by("张三").get("/v1/me").data["user"]["id"] == "张三"
    headers = [("Authorization", f"Bearer {host.token}"), ("Idempotency-Key", "a"), ("Idempotency-Key", "b")]
    assert host.host.http.post("/v1/workflow-definitions", json={"name": "twice"}, headers=headers).status_code == 400


def test_a_body_past_the_limit_is_refused(host):
    refused = host.post("/v1/instances", bytes(BODY_BYTES + 1))
    assert refused.refusal == (413, "BODY_TOO_LARGE")
    assert str(BODY_BYTES) in refused.error["message"]


@pytest.mark.parametrize(("flags", "status"), [([], 403), (["--workflow-access"], 201)])
def test_bootstrap_adds_a_namespace_to_a_running_host(host, data, flags, status):
    made = signoff("bootstrap", "--data", data, "--namespace", "branch", *flags)
    branch = RemoteSite(host.url, made.stdout.strip())
    assert branch.items("/v1/users") == []
    assert branch.post("/v1/workflow-definitions", {"name": "new"}).status == status


def test_a_host_that_cannot_start_says_why(host, data, tmp_path):
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / "signoff.db").write_text("not a database, but long enough to have a header")
    fresh = ["--data", tmp_path / "new", "--port", "0"]
    for flags, settings, cause in [
        (["--data", data, "--port", "0"], {}, "Another host is serving"),
        (["--data", tmp_path / "new", "--port", host.url.rpartition(":")[2]], {}, "Choose another with --port"),
        (["--data", tmp_path / "damaged", "--port", "0"], {}, "not a database"),
        ([*fresh, "--aws-endpoint", f"http://127.0.0.1:{free_port()}"], {}, "No emulator"),
        (fresh, {"SIGNOFF_MAX_VERSIONS": "many"}, "SIGNOFF_MAX_VERSIONS"),
        (fresh, {"SIGNOFF_OIDC_ISSUERS": "[{}]"}, "SIGNOFF_OIDC_ISSUERS"),
        (fresh, {"SIGNOFF_SMTP_URL": "mail.example.com", "SIGNOFF_MAIL_FROM": "a@example.com"}, "SIGNOFF_SMTP_URL"),
    ]:
        refused = signoff("serve", *flags, **settings)
        assert (refused.returncode, cause in refused.stderr, "Traceback" in refused.stderr) == (1, True, False), cause


def test_a_plain_host_has_no_development_routes_and_says_when_the_console_is_missing(tmp_path):
    with served(tmp_path / "data", env=os.environ | {"SIGNOFF_CONSOLE_DIR": str(tmp_path / "none")}) as site:
        assert site.post("/_dev/clock", {"advance_ms": 0}).status == site.get("/_dev/demo").status == 404
        assert b"Node.js" in site.get("/").content
        site.process.terminate()
        site.process.wait(20)
        assert "Node.js" in site.log.read_text()
        assert "Traceback" not in site.log.read_text()


def connected(host):
    return socket.create_connection(("127.0.0.1", httpx.URL(host.host.url).port), timeout=60)


def test_a_reply_arrives_whole_and_before_its_connection_closes(host):
    with connected(host) as connection:
        for ending in (b"keep-alive", b"close"):
            connection.sendall(b"GET / HTTP/1.1\r\nhost: localhost\r\nconnection: " + ending + b"\r\n\r\n")
            assert connection.recv(65536).endswith(b"\r\n\r\n" + INDEX)
        assert connection.recv(1) == b""


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"POST /v1/instances HTTP/1.1\r\nhost: h\r\nexpect: 100-continue\r\ncontent-length: 2\r\n\r\n", b"100"),
        (b"HEAD / HTTP/1.1\r\nhost: h\r\n\r\n", b"200"),
        (b"nonsense\r\n\r\n", b"400"),
    ],
)
def test_nothing_is_held_back_for_a_body_that_will_not_follow(host, sent, status):
    with connected(host) as connection:
        connection.sendall(sent)
        assert connection.recv(65536).split()[1] == status
