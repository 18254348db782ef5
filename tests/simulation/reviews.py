"""Versions that are published only through a review, and what must hold of them."""

from contextlib import suppress

from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.repository import VERSIONS
from signoff_core.services.reviews.repository import CHANGES, PROPOSALS
from tests.simulation.faults import Crash
from tests.simulation.ledger import require
from tests.support.graphs import Graph

_PATH = "/v1/workflow-definitions"


def prepare(world):
    site = world.by()
    for name in ("review", "policy"):
        assert site.post(_PATH, {"name": name}, key=name).data
        assert site.post(f"{_PATH}/{name}/versions", _version("first"), key=name).data
    assert site.put("/v1/reviews/definition/policy", {"process": "review"}).data


def propose(world):
    """The review's request is then one like any other, which the cast may approve, reject or cancel."""
    name = f"v{world.random.randrange(10**9)}"
    while True:
        with suppress(Crash):
            if world.by().post(f"{_PATH}/policy/versions", _version(name), key=name).status != 503:
                return
        world.stage.give_way(1)


def _version(name):
    specification = Graph().approval("A", "bob", title=name).line().specification()
    return {"version": name, "reason": "A change of rules", "specification": specification}


def changes_follow_their_reviews(world):
    """A change has one request, is settled once that has ended, and is made only if it was approved."""
    session, proposed, applied = world.session(), [], {"first"}
    for instance_id, state in world.ledger.states.items():
        if state.header.reviews_change:
            outcome, name = CHANGES.get(session, instance_id).state, PROPOSALS.get(session, instance_id).content["name"]
            # An approved change is refused if another was made first.
            allowed = {"running": ["open"], "approved": ["applied", "refused"]}.get(state.status, ["declined"])
            require(outcome in allowed, "reviews", instance_id, "is", state.status, "and its change is", outcome)
            proposed.append(name)
            applied |= {name} if outcome == "applied" else set()
            world.counts["changes", outcome] += 1
    require(len(proposed) == len(set(proposed)), "reviews", "reviewed twice:", proposed)
    if policy := lookup.match(session, "policy"):
        published = {each.version for each in VERSIONS.span(policy.id).records(session)}
        require(published == applied, "reviews", "published:", published, "applied:", applied)
