import copy
import json
from decimal import Decimal
from io import BytesIO

import msgspec
import pytest

from signoff.host.clock import SettableClock
from signoff.host.installation import Installation
from signoff_core.adapters.embedded import embedded_runtime
from signoff_core.evidence import signing
from signoff_core.evidence.format import Evidence
from signoff_core.evidence.verifying import NotVerified, verify
from signoff_core.model import exact
from tests.evidence.purchases import export, finished
from tests.support.repeatable import seeded_secrets
from tests.support.site import Site

STRANGERS_KEY = bytes(range(32))


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    with seeded_secrets("evidence"):
        runtime = embedded_runtime(tmp_path_factory.mktemp("evidence"), None, SettableClock(1_900_000_000_123))
        site = Site(Installation(runtime)).hire()
        exported = export(site, finished(site)).content
    site.host.close()
    return exported


def alterations(value):
    """The value with one thing in it changed, removed, added or moved, in every place."""
    if isinstance(value, dict):
        yield {**value, "added": 1}
        for key, child in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from ({**value, key: altered} for altered in alterations(child))
    elif isinstance(value, list):
        yield [*value, value[-1] if value else 1]
        for place, child in enumerate(value):
            before, after = value[:place], value[place + 1 :]
            yield before + after
            if after and after[0] != child:
                yield [*before, after[0], child, *after[1:]]
            yield from ([*before, altered, *after] for altered in alterations(child))
    elif isinstance(value, str):
        # Three for every text, so that their number does not depend on the digits of a hash or a time.
        yield value + " "
        yield value.swapcase() if value.swapcase() != value else "a" + value
        yield value[:-1] + ("1" if value.endswith("0") else "0")
    else:
        yield from [0] if value is None else [not value, int(value)] if isinstance(value, bool) else [value + 1]


def test_changing_removing_adding_or_reordering_anything_fails(content):
    assert verify(content).request.status == "approved"
    tried = 0
    for altered in alterations(exact.loads(content)):
        tried += 1
        with pytest.raises(NotVerified):
            verify(exact.dumps(altered))
    assert tried > 1000


@pytest.mark.parametrize(
    "reformat",
    [
        lambda text: json.dumps(json.loads(text), indent=8, sort_keys=True).encode(),
        lambda text: json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(pairs[::-1]))).encode(),
        lambda text: json.dumps(json.loads(text, parse_int=float), separators=(",", ":")).encode(),
        lambda text: text.replace("12.50", "1.25e1").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_reformatting_is_harmless(content, reformat):
    assert verify(reformat(content.decode())).input["amount"] == Decimal("12.5")


def test_a_key_given_twice_is_refused_though_the_last_one_is_as_signed(content):
    with pytest.raises(NotVerified, match="same key twice"):
        verify(content.replace(b'"status": "approved"', b'"status": "rejected", "status": "approved"'))


def resealed(content, change):
    document = copy.deepcopy(exact.loads(content))
    change(document)
    evidence = msgspec.json.Decoder(Evidence, float_hook=Decimal).decode(exact.dumps(document))
    evidence = msgspec.structs.replace(evidence, signature=signing.signer(STRANGERS_KEY))
    signing.write(msgspec.structs.replace(evidence, history=[]), evidence.history, STRANGERS_KEY, file := BytesIO())
    return file.getvalue()


def test_a_file_signed_anew_fails_against_the_namespaces_key(content):
    forged, ours = resealed(content, lambda file: file["people"].update(ann="Somebody")), verify(content).signature
    assert verify(forged).signature.fingerprint != ours.fingerprint
    with pytest.raises(NotVerified, match="another key"):
        verify(forged, ours.fingerprint)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda file: file["request"].update(status="rejected"), "request's status"),
        (lambda file: file["request"]["data"].update(urgent=1), "request's data"),
        (lambda file: file["input"].update(amount=1), "not bound to the data"),
        (lambda file: file["versions"][0]["specification"].update(timeout_ms=5), "digest"),
        (lambda file: file["versions"].clear(), "versions"),
        (lambda file: file["attachments"].append({"id": "a", "name": "a", "size": 1, "sha256": "0"}), "attachments"),
        (lambda file: file["history"].pop(), "replaying"),
        (lambda file: file["history"].pop(1), "not one that can happen"),
        (lambda file: file["history"][1].update(seq=99), "missing"),
    ],
)
def test_a_well_signed_file_must_also_agree_with_its_replay(content, change, fault):
    with pytest.raises(NotVerified, match=fault):
        verify(resealed(content, change))


@pytest.mark.parametrize(
    "text",
    [b"", b"[]", b"{}", b"\xff\xfe\xfd", b"[" * 100_000, b'{"format": "signoff-evidence/1", "input": 1e999999999}'],
    ids=range(6),
)
def test_what_is_not_evidence_is_refused_as_such(text):
    with pytest.raises(NotVerified, match="not an evidence file"):
        verify(text)
