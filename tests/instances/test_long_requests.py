"""A long request keeps its earlier visits packed, which changes nothing but what a command costs."""

import pytest
from msgspec.structs import force_setattr

from signoff_core.engine.state import Header, State
from signoff_core.engine.visits import PackedVisits
from signoff_core.services.instances.repository import STATES
from signoff_core.store.session import Session
from tests.instances.helpers import begin, status, stored
from tests.support.graphs import Graph

STEPS = 45


def line(**last_step):
    graph = Graph().approval("first", "user:bob")
    for number in range(STEPS):
        graph.approval(f"S{number}", "user:ann")
    return graph.approval("last", "user:bob", **last_step).line()


def to_the_last_step(site, graph):
    request = begin(site, graph)
    site.approve(request, "bob", *["ann"] * STEPS)
    return request


def test_an_approval_reads_none_of_the_earlier_visits(site, monkeypatch):
    monkeypatch.delattr(PackedVisits, "unpacked")
    request = to_the_last_step(site, line())
    assert stored(site, request).state.packed_visits
    site.approve(request, "bob")
    assert status(site, request) == "approved"


def test_it_can_be_returned_to_a_packed_step(site):
    request = to_the_last_step(site, line())
    assert site.act(request, "bob", "return", target="S1").status == 200
    assert [visit.node for visit in stored(site, request).state.visits][1:] == ["first", "S0", "S1"]


@pytest.mark.parametrize(("policy", "outcome"), [("ask", "running"), ("skip", "approved")])
def test_a_packed_vote_still_counts_for_a_repeat_approver(site, policy, outcome):
    assert status(site, to_the_last_step(site, line(repeatApprover=policy))) == outcome


def test_damage_among_the_packed_visits_is_found_and_the_request_can_be_cancelled(site):
    request = to_the_last_step(site, line())
    session = Session(site.runtime, site.namespace)
    state = STATES.get(session, request)
    force_setattr(state.packed_visits, "compressed", state.packed_visits.compressed[:-1])
    STATES.save(session, state, request)
    session.commit()
    assert site.get(f"/v1/instances/{request}").error["details"]["message_id"] == "store.damaged"
    assert site.post(f"/v1/instances/{request}/cancel", {}).data["instance"]["status"] == "cancelled"


def test_a_state_whose_visits_have_all_been_undone_has_none_of_them():
    state = State(Header("0" * 32, "1" * 32, "flow", "v1", "Flow"), 0)
    assert (state.has_visit(1), state.has_visited("start")) == (False, False)
