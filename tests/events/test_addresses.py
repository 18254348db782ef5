"""Names resolve through a stub, and the only address ever connected to is that of the test's own receiver."""

import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from signoff_core.model.errors import InvalidArgument
from signoff_core.ports.runtime import Config
from signoff_core.services.notifications import addresses, sender
from tests.events.server import Server
from tests.events.subscribing import Hook

NAME = "hooks.test"
PUBLIC = "1.2.3.4"
guarded = pytest.mark.parametrize("config", [Config()], ids=["guarded"])


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.7.7", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "::", "fe80::1", "fd00::1", "fec0::1", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"),
    ],
)
def test_one_address_that_is_not_public_refuses_the_name(dns, address):
    dns[NAME] = [PUBLIC, address]
    with pytest.raises(InvalidArgument, match="private"):
        addresses.checked(addresses.parse(f"https://{NAME}"), allow_private=False)


def test_public_addresses_pass(dns):
    dns[NAME] = [PUBLIC, "2a00::1", f"::ffff:{PUBLIC}"]
    assert addresses.checked(addresses.parse(f"https://{NAME}"), allow_private=False) == dns[NAME]


@guarded
def test_a_private_address_is_refused_at_creation(site, receiver):
    assert "SIGNOFF_ALLOW_PRIVATE_WEBHOOKS" in site.post("/v1/webhooks", {"url": receiver.url}).error["message"]
    assert site.items("/v1/webhooks") == []


@guarded
def test_a_name_that_turns_private_later_is_refused_at_delivery(site, receiver, dns):
    hook = Hook(site, f"http://{NAME}:{receiver.server_port}")
    dns[NAME] = ["127.0.0.1"]
    site.start()
    site.settle()
    assert "private" in hook.log[0]["attempts"][0]["error"]
    assert receiver.received == []


def test_a_name_that_does_not_resolve_yet_is_retried(site, receiver, dns):
    hook = Hook(site, f"http://{NAME}:{receiver.server_port}")
    site.start()
    site.settle()
    dns[NAME] = ["127.0.0.1"]
    site.pass_minutes(1)
    assert hook.outcomes == [("delivered", [None, 200])]
    assert receiver.received[0].headers["Host"] == f"{NAME}:{receiver.server_port}"


@pytest.mark.parametrize(
    "url",
    [
        *(NAME, f"ftp://{NAME}", "https://", f"https://me:pw@{NAME}", f"https://{NAME}:99999", f"https://{NAME}:0"),
        *(f"https://{NAME}/a b", f"https://{NAME}/\r\nX: y", f"https://{NAME}/é", "https://a..test", "https://[::"),
    ],
)
def test_a_url_that_could_not_be_called_is_refused(empty_site, url):
    answer = empty_site.post("/v1/webhooks", {"url": url})
    assert (answer.status, "url" in answer.error["message"]) == (400, True)


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={NAME}")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    signed = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(NAME)]), False).sign(key, hashes.SHA256())
    pem, path = serialization.Encoding.PEM, tmp_path / "receiver.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + signed.public_bytes(pem))
    return path


def test_tls_is_verified_against_the_name_not_the_address(site, dns, certificate, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    monkeypatch.setattr(sender, "_tls", lambda: ssl.create_default_context(cafile=certificate))
    dns[NAME] = dns["other.test"] = ["127.0.0.1"]
    with Server(tls) as receiver:
        right, wrong = (Hook(site, f"https://{name}:{receiver.server_port}") for name in (NAME, "other.test"))
        site.start()
        site.settle()
    assert right.outcomes == [("delivered", [200])]
    assert "certificate" in wrong.log[0]["attempts"][0]["error"]
