"""Opening the review of a change."""

from msgspec.structs import replace

from signoff_core.engine import lifecycle
from signoff_core.model import exact
from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.specification import read_specification
from signoff_core.process.compiler import compile_process
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import lookup, review
from signoff_core.services.definitions.publishing import Publication
from signoff_core.services.instances import numbers
from signoff_core.services.instances.repository import BUSINESS_LOCKS, STATES, hashed
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.services.jobs import backtest
from signoff_core.services.resources.control import NeedsReview, Proposal
from signoff_core.services.resources.repository import REVIEW_PROCESSES
from signoff_core.services.reviews import describing, requests
from signoff_core.services.reviews.repository import CHANGES, DIFFERENCES, PROPOSALS, Author, StoredChange
from signoff_core.store.ids import ordered_id
from signoff_core.wire.jobs import BacktestJob
from signoff_core.wire.reviews import HeldForReview, PendingChange
from signoff_core.wire.tables import SaveTableRequest

_MOST_BACKTESTS = 5


def open_review(call: Call, needed: NeedsReview) -> HeldForReview:
    call.session.reset()
    # The review process is not the caller's to reach, and nothing of it is shown but its request's number.
    call.session.definitions = None
    return HeldForReview(_open(call, needed.proposal, needed.process_id).result)


@command("change.open", "{proposal.kind}/{proposal.ref}")
def _open(call: Call, proposal: Proposal, process_id: str) -> PendingChange:
    session, caller, digest = call.session, call.caller, proposal.digest
    waiting = BUSINESS_LOCKS.get(session, process_id, hashed(digest))
    if waiting and (state := STATES.get(session, waiting)):
        if not state.header.reviews_change:
            raise StateConflict(msg("request.business_key_taken"), instance_id=waiting)
        return PendingChange(waiting, state.header.number, digest)
    reviewer, change_id = lookup.find(session, process_id), ordered_id(session.now)
    name, process = describing.name_of(session, proposal.kind, proposal.ref), requests.latest(session, reviewer)
    _keep_reviews_workable(call, proposal)
    differences, weakens = describing.differences(call, proposal)
    header = requests.header_for(call, reviewer, process, change_id)
    header = replace(header, title=f"{reviewer.title}: {name}", business_key=digest, reviews_change=True)
    header, data = numbers.assign(session, process, header), requests.input_for(process, proposal, name, len(weakens))
    transaction = InstanceTransaction(session, requests.admit(call, process, header, data), new=True)
    lifecycle.start(transaction.run)
    transaction.save(caller.credential_id)
    author = Author(caller.credential_id, caller.user_id, caller.token_owner, tuple(sorted(caller.permissions)))
    change = StoredChange(
        change_id, digest, name, author, session.now, data, tuple(weakens), _backtests(call, proposal)
    )
    CHANGES.create(session, change, change_id)
    PROPOSALS.create(session, proposal, change_id)
    DIFFERENCES.create(session, differences, change_id)
    resource = f"{proposal.kind}/{proposal.ref}"
    audit.record(call, proposal.kind, "propose", resource, name=name, digest=digest, request=header.number)
    return PendingChange(change_id, header.number, digest)


def _keep_reviews_workable(call: Call, proposal: Proposal) -> None:
    """A version of a review process that nobody could pass would stop every change, including its own repair."""
    is_version = proposal.kind == "definition" and proposal.action == "content"
    if is_version and REVIEW_PROCESSES.get(call.session, proposal.ref):
        reviewer, stated = lookup.find(call.session, proposal.ref), exact.convert(proposal.content, Publication)
        frozen = review.examine(call, stated.document, reviewer, stated.carried_forms).frozen
        process = compile_process(read_specification(stated.document), frozen)[0]
        requests.require_workable(call, reviewer, process, proposal, reviewer.key)


def _backtests(call: Call, proposal: Proposal) -> dict[str, str]:
    session, jobs = call.session, list[BacktestJob]()
    if proposal.action == "content" and proposal.kind == "definition" and proposal.base:
        jobs = [BacktestJob(definition=proposal.ref, specification=proposal.content["document"])]
    elif proposal.action == "content" and proposal.kind == "table":
        proposed = {proposal.ref: exact.convert(proposal.content, SaveTableRequest)}
        readers = describing.readers_of(session, proposal.ref)
        jobs = [BacktestJob(definition=each.id, version=each.latest_version or "", tables=proposed) for each in readers]
    return {lookup.find(session, job.definition).key: backtest.launch_for(call, job) for job in jobs[:_MOST_BACKTESTS]}
