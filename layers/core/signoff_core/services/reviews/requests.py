"""The request that a review process gets."""

from msgspec.structs import replace

from signoff_core.engine import lifecycle, preview
from signoff_core.engine.state import Header
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.process.graph import Process
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.instances.commands import starting
from signoff_core.services.instances.facts import StoredFacts, StoredRun
from signoff_core.services.resources.control import Proposal
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session


def input_for(process: Process, proposal: Proposal, name: str, weakens: int) -> JsonObject:
    """A process whose form allows no other fields gets only those that it declares."""
    facts = {
        "kind": proposal.kind,
        "name": name,
        "action": proposal.action,
        "digest": proposal.digest,
        "reason": proposal.reason,
        "weakens": weakens,
    }
    schema = process.schema or {}
    is_closed = schema.get("additionalProperties") is False
    return {key: value for key, value in facts.items() if not is_closed or key in schema.get("properties", ())}


def header_for(call: Call, reviewer: Definition, process: Process, change_id: str) -> Header:
    header = starting.header_for(reviewer, reviewer.latest_version or "", process, change_id, call.caller.user_id)
    return replace(header, started_by_credential=None if call.caller.user else call.caller.credential_id)


def admit(call: Call, process: Process, header: Header, data: JsonObject) -> StoredRun:
    facts = StoredFacts(call.session, header.definition_id, header.id)
    return lifecycle.admit(process, header, data, call.session.now, facts)


def latest(session: Session, reviewer: Definition) -> Process:
    return catalog.load(session, reviewer.id, starting.latest_version(reviewer)).process


def require_workable(call: Call, reviewer: Definition, process: Process, proposal: Proposal, name: str) -> None:
    """Refuse a review process that could not take the caller's change, or would ask nobody else about it."""
    try:
        run = admit(call, process, header_for(call, reviewer, process, new_id()), input_for(process, proposal, name, 0))
    except InvalidArgument as error:
        raise InvalidArgument(msg("review.input_unfit", process=reviewer, fault=error.msg), field="process") from None
    lifecycle.start(run)
    route = preview.walk(run, preview.Script())
    asked = {
        user
        for node, people in route.nodes.items()
        if process.nodes[node].voting
        for user in set(people).difference(route.skipped.get(node, ()))
    }
    if route.ending != "approved" or not asked - {call.caller.user_id, call.caller.token_owner}:
        raise InvalidArgument(msg("review.nobody_else", process=reviewer), field="process")
