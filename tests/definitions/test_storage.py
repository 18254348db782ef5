"""Limits, races, faults and damage."""

from collections import Counter

import pytest
from msgspec.structs import replace

from signoff_core.model.errors import Unavailable
from signoff_core.model.specification import Frozen, FrozenChild, digest
from signoff_core.ports.table import StoreFault
from signoff_core.services.definitions import catalog, lookup
from signoff_core.services.definitions.repository import VERSIONS as VERSIONS_STORED
from signoff_core.store.session import Session
from tests.definitions.helpers import DESIGNS, ECHO, V1, at_once, audited, calling, create, draw, one_step, release

VERSIONS = f"{V1}/flow/versions"


def outcomes(answers):
    return Counter(answer.status if answer.status < 400 else answer.error["code"] for answer in answers)


def test_the_101st_definition_is_refused_but_receipts_still_replay(empty_site):
    assert outcomes(empty_site.post(V1, {"name": f"d{n}"}, key=f"k{n}") for n in range(100)) == {201: 100}
    assert empty_site.post(V1, {"name": "more"}).refusal == (409, "WORKFLOW_DEFINITION_LIMIT")
    assert empty_site.post(DESIGNS, {"name": "More", "code": "more"}).status == 409
    assert empty_site.post(f"{DESIGNS}/d0/copy").status == 409
    assert empty_site.post(V1, {"name": "d99"}, key="k99").status == 200
    assert len(empty_site.items(f"{V1}?limit=7")) == 100


def test_the_101st_version_is_refused_but_old_ones_still_confirm(empty_site):
    create(empty_site)
    assert outcomes(empty_site.post(VERSIONS, release(version=f"v{n}"), key=f"k{n}") for n in range(100)) == {201: 100}
    assert empty_site.post(VERSIONS, release(version="more")).refusal == (409, "WORKFLOW_VERSION_LIMIT")
    assert outcomes(empty_site.post(VERSIONS, release(version="v5"), key=key) for key in ("k5", "new")) == {200: 2}
    assert empty_site.get(f"{VERSIONS}/v0").status == 200
    assert [item["version"] for item in empty_site.items(VERSIONS)] == [f"v{n}" for n in reversed(range(100))]


def test_racing_creators_cannot_pass_the_limit(small_site):
    answers = at_once(12, lambda n: small_site.post(V1, {"name": f"d{n}"}))
    assert outcomes(answers) == {201: 3, "WORKFLOW_DEFINITION_LIMIT": 9}
    assert len(small_site.items(V1)) == len(audited(small_site, "create")) == 3


def test_racing_publishers_cannot_pass_the_limit(small_site):
    create(small_site)
    answers = at_once(12, lambda n: small_site.post(VERSIONS, release(version=f"v{n}")))
    assert outcomes(answers) == {201: 3, "WORKFLOW_VERSION_LIMIT": 9}
    assert (small_site.get(f"{V1}/flow").data["revision"], len(small_site.items(VERSIONS))) == ("4", 3)


def test_racing_publishers_of_one_name_have_one_winner(empty_site):
    create(empty_site)
    answers = at_once(12, lambda n: empty_site.post(VERSIONS, release({**ECHO, "timeout_ms": 1000 + n % 2})))
    assert outcomes(answers) == {201: 1, 200: 5, "STATE_CONFLICT": 6}
    assert len({answer.data["version"]["id"] for answer in answers if answer.status < 400}) == 1
    assert (len(audited(empty_site, "publish")), empty_site.get(f"{V1}/flow").data["revision"]) == (1, "2")


@pytest.mark.parametrize(("key", "losers"), [("same", 200), (None, "STATE_CONFLICT")])
def test_racing_creators_of_one_name_have_one_winner(empty_site, key, losers):
    assert outcomes(at_once(8, lambda _: empty_site.post(V1, {"name": "flow"}, key=key))) == {201: 1, losers: 7}


@pytest.mark.parametrize(
    ("rival", "expected"),
    [(release(), 200), (release(one_step()), 409), (release(version="v2"), 201)],
)
def test_a_publisher_overtaken_just_before_its_commit_looks_again(small_site, rival, expected):
    create(small_site)
    small_site.table.before = lambda _: small_site.post(VERSIONS, rival).data
    assert small_site.post(VERSIONS, release()).status == expected
    assert len(small_site.items(VERSIONS)) == int(small_site.get(f"{V1}/flow").data["revision"]) - 1


def test_a_save_that_lands_during_publication_is_what_gets_published(small_site):
    draw(small_site, one_step("ann"))
    saved = {"definitionJson": one_step("bob").drawing()}
    small_site.table.before = lambda _: small_site.put(f"{DESIGNS}/flow", saved).data
    assert small_site.post(f"{DESIGNS}/flow/publish").data["definitionJson"] == saved["definitionJson"]


def test_a_publication_that_lands_between_a_saves_reads_is_not_undone(small_site):
    draw(small_site, one_step())
    small_site.table.at_draft = lambda: small_site.post(f"{DESIGNS}/flow/publish").data
    assert small_site.put(f"{DESIGNS}/flow", {"name": "Late"}).status == 409
    assert small_site.get(f"{V1}/flow").data["latest_version"] == "1"


@pytest.mark.parametrize("late", ["version", "form"])
def test_half_a_transaction_is_read_again_rather_than_reported_missing(small_site, late):
    small_site.publish(one_step(), "child")
    small_site.post("/v1/forms", {"name": "form", "schema": {}})
    draw(small_site, calling("child"), formDefinitionId="form")
    small_site.table.late = late
    assert small_site.post(f"{DESIGNS}/flow/publish").status == 200


def test_a_deletion_that_lands_during_a_save_is_not_undone(small_site):
    draw(small_site)
    small_site.table.before = lambda _: small_site.delete(f"{DESIGNS}/flow").data
    assert small_site.put(f"{DESIGNS}/flow", {"name": "New"}).status == 404
    assert small_site.items(V1) == []


def test_version_revision_audit_and_receipt_are_one_transaction(small_site):
    create(small_site)
    seen = []
    small_site.table.after = seen.extend
    small_site.post(VERSIONS, release())
    assert {write.key.pk.split("|")[1] for write in seen} >= {"version", "definition", "audit", "receipt"}


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_fault_on_either_side_of_the_commit_publishes_once(small_site, moment):
    def fail(_):
        raise StoreFault

    create(small_site)
    setattr(small_site.table, moment, fail)
    assert [small_site.post(VERSIONS, release(), key="k").status for _ in range(2)] == [201, 200]
    assert len(audited(small_site, "publish")) == 1


DAMAGE = {
    "text": lambda stored: replace(stored, document={**ECHO, "timeout_ms": 1}),
    "digest": lambda stored: replace(stored, digest="0" * 64),
    "frozen": lambda stored: replace(stored, frozen=Frozen(children={"x": FrozenChild("y", "1")})),
    "format": lambda stored: replace(stored, document=(newer := {**ECHO, "schema_version": 2}), digest=digest(newer)),
    "shape": lambda _: "nonsense",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_version_is_503_even_when_it_was_cached(empty_site, damage):
    definition_id = create(empty_site)["id"]
    empty_site.post(VERSIONS, release(), key="k")
    session, slot = Session(empty_site.runtime, empty_site.namespace), VERSIONS_STORED.key(definition_id, "v1")
    catalog.load(session, definition_id, "v1")
    session.put(slot, DAMAGE[damage](session.get(slot)))
    session.commit()
    answers = [empty_site.get(f"{VERSIONS}/v1"), empty_site.post(VERSIONS, release(), key="k")]
    assert {answer.refusal for answer in answers} == {(503, "UNAVAILABLE")}


def test_a_damaged_version_is_never_compiled(empty_site):
    definition_id = empty_site.publish(ECHO)["definition_id"]
    session, slot = Session(empty_site.runtime, empty_site.namespace), VERSIONS_STORED.key(definition_id, "v1")
    session.put(slot, DAMAGE["text"](session.get(slot)))
    session.commit()
    with pytest.raises(Unavailable, match="digest"):
        catalog.load(session, definition_id, "v1")


def test_finding_is_one_read_and_a_warm_version_none(small_site):
    definition_id, table = small_site.publish(ECHO)["definition_id"], small_site.table
    catalog.load(Session(small_site.runtime, small_site.namespace), definition_id, "v1")
    for ref in (definition_id, "flow"):
        session, table.reads = Session(small_site.runtime, small_site.namespace), 0
        assert catalog.load(session, lookup.find(session, ref).id, "v1").document == ECHO
        assert table.reads == 1


def test_the_cache_drops_what_was_used_least_recently(small_site, monkeypatch):
    for version in "abc":
        definition_id = small_site.publish(one_step(), version=version)["definition_id"]
    catalog.load.cache_clear()
    monkeypatch.setattr(catalog.load.cache, "getsizeof", lambda _: catalog.CACHE_BYTES * 2 // 5)
    reads, table = [], small_site.table
    for version in "abacab":
        table.reads = 0
        catalog.load(Session(small_site.runtime, small_site.namespace), definition_id, version)
        reads.append(table.reads)
    assert reads == [1, 1, 0, 1, 0, 1]
