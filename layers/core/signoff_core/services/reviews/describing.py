"""What a proposal would change, for its reviewer."""

from signoff_core.model import exact
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, diff, lookup
from signoff_core.services.definitions.publishing import Publication
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.resources import tables
from signoff_core.services.resources.control import Proposal
from signoff_core.services.resources.repository import TABLES
from signoff_core.services.reviews import requests
from signoff_core.store.session import Session
from signoff_core.wire.definitions import VersionChange, Weakening
from signoff_core.wire.grants import Grant
from signoff_core.wire.reviews import ReviewedKind
from signoff_core.wire.tables import SaveTableRequest


def name_of(session: Session, kind: ReviewedKind, ref: str) -> str:
    definition = lookup.by_id(session, ref) if kind == "definition" else None
    return definition.key if definition else ref


def readers_of(session: Session, table: str) -> list[Definition]:
    """Return the definitions whose latest version reads the table."""
    users = filter(None, (lookup.by_id(session, ref) for ref in TABLES.find(session, table).definitions))
    return [each for each in users if not each.deleted and table in requests.latest(session, each).tables]


def differences(call: Call, proposal: Proposal) -> tuple[list[VersionChange], list[Weakening]]:
    session, before, after = call.session, proposal.base, proposal.content
    if proposal.action == "review":
        names = ({"review": each and name_of(session, "definition", each)} for each in (before, after))
        return diff.of_settings(*names), [Weakening("review", **msg("review.weakened").record())]
    if proposal.action == "grants":
        return diff.of_grants(*(exact.convert(each, list[Grant]) for each in (before, after))), []
    if proposal.kind == "table":
        old, new = tables.load(session, proposal.ref, before).content, exact.convert(after, SaveTableRequest)
        date = diff.of_settings({}, {"effective_from": after.get("effective_from")})
        whys = {each.key: msg("weakening.table", process=each) for each in readers_of(session, proposal.ref)}
        return diff.of_tables(old, new) + date, [Weakening(f"table:{key}", **why.record()) for key, why in whys.items()]
    if proposal.kind != "definition":
        return diff.of_settings(before, after), []
    stated = exact.convert(after, Publication)
    if before is None:
        return diff.of_settings({}, {key: value for key, value in stated.document.items() if key != "body"}) + _steps(
            stated
        ), []
    published = catalog.load(session, proposal.ref, before)
    found = diff.to_document(call, lookup.find(session, proposal.ref), published, stated.document, stated.carried_forms)
    return found.behaviour, found.weakens


def _steps(stated: Publication) -> list[VersionChange]:
    graph = stated.document["body"].get("graph", {})
    nodes = [VersionChange("added", "node", str(cell.get("id")), None, None, cell) for cell in graph.get("nodes", ())]
    return nodes + [
        VersionChange("added", "edge", str(cell.get("id")), None, None, cell) for cell in graph.get("edges", ())
    ]
