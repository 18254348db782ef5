"""Checking a file with nothing but the file."""

import hashlib
import json
from collections.abc import Iterator
from decimal import Decimal

import msgspec
from msgspec import UNSET, UnsetType

from signoff_core import conditions
from signoff_core.engine.events.lifecycle import InstanceStarted
from signoff_core.engine.events.tasks import TaskApproved
from signoff_core.engine.history import fold
from signoff_core.engine.state import Instance, State
from signoff_core.evidence import signing
from signoff_core.evidence.format import FORMAT, Evidence, Summary, attachments_in, versions_in
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.specification import digest, read_specification
from signoff_core.model.times import to_ms


class NotVerified(InvalidArgument):
    code = "NOT_VERIFIED"


def verify(content: bytes, fingerprint: str | None = None) -> Evidence:
    """The file's content, or the first thing wrong with it. With no fingerprint, the caller must check its signer."""
    document, evidence = _read(content)
    for link, expected in zip(evidence.history, signing.chain(document["history"]), strict=True):
        if link.hash != expected:
            raise NotVerified(f"The file was altered: the history's hash chain breaks at event {link.seq}")
    if not signing.is_signed(document, evidence.signature):
        raise NotVerified("The file was altered: its signature does not match its content")
    if fingerprint not in (None, evidence.signature.fingerprint):
        raise NotVerified(f"The file was signed by another key, {evidence.signature.fingerprint}")
    try:
        fault = next(_contradictions(evidence), None)
    except (LookupError, RuntimeError, TypeError, ValueError, AttributeError):
        # Folding trusts its events, and fails in these ways on one that names a task or token that is not there.
        fault = "its history is not one that can happen"
    if fault:
        raise NotVerified(f"The file contradicts itself: {fault}")
    return evidence


def _read(content: bytes) -> tuple[JsonObject, Evidence]:
    try:
        document = json.loads(content, object_pairs_hook=_unambiguous, parse_float=_number, parse_constant=exact.number)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise NotVerified(f"This is not an evidence file of the format {FORMAT}")
        return document, msgspec.json.Decoder(Evidence, float_hook=Decimal).decode(exact.canonical(document))
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise NotVerified(f"The file was altered, or is not an evidence file: {error}") from None


def _unambiguous(pairs: list[tuple[str, Json]]) -> JsonObject:
    """Readers differ on which of two equal keys counts, so one of them could show what was never signed."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("an object has the same key twice")
    return fields


def _number(text: str) -> Decimal:
    value = Decimal(text)
    if abs(value.adjusted()) > 1000:
        raise ValueError(f"the number {text[:50]} is too long to write out")
    return value


def _contradictions(evidence: Evidence) -> Iterator[str]:
    events = [event for link in evidence.history for event in link.events]
    if versions_in(events) != [version.version for version in evidence.versions]:
        yield "its versions are not those that the history ran on"
    for version in evidence.versions:
        if digest(version.specification) != version.content_digest:
            yield f"the version {version.version!r} does not match its digest"
    if attachments_in(events) != evidence.attachments:
        yield "its attachments are not those that the history added"
    if isinstance(events[0], InstanceStarted):
        yield from _replay(evidence, Instance(State(events[0].header, to_ms(evidence.history[0].at)), evidence.input))
    else:
        yield "its history does not begin with the start"


def _replay(evidence: Evidence, request: Instance) -> Iterator[str]:
    material = {v.version: read_specification(v.specification).settings.material_fields for v in evidence.versions}
    state = request.state
    for link in evidence.history:
        for event in link.events:
            fold(request, event, to_ms(link.at))
            if isinstance(event, TaskApproved) and event.material not in _hashes(
                request, material[state.header.version]
            ):
                yield f"the approval at event {state.seq} is not bound to the data as it then stood"
        if state.seq != link.seq:
            yield f"events are missing before event {link.seq}"
    stated, replayed = exact.to_json(evidence.request), exact.to_json(Summary.of(request))
    for field, value in stated.items():
        # The first release's files have no number.
        if exact.canonical(value) != exact.canonical(replayed[field]) and (field, value) != ("number", ""):
            yield f"replaying the history does not give the request's {field}"


def _hashes(request: Instance, fields: tuple[str, ...] | UnsetType) -> tuple[str | None, ...]:
    """Return what an approval may record. It is worked out apart from the engine, since the file's format fixes it."""
    if fields is UNSET:
        # Approvals from before every field was material by default have no hash.
        return None, hashlib.sha256(exact.canonical(request.data)).hexdigest()
    values = {field: conditions.lookup(request.data, tuple(field.split("."))) for field in fields}
    return (hashlib.sha256(exact.canonical(values)).hexdigest() if fields else None,)
