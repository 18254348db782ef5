"""A change as its reviewer sees it."""

from itertools import islice

from signoff_core.model.errors import NotFound
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.repository import STATES
from signoff_core.services.jobs.repository import FINDINGS, JOBS
from signoff_core.services.reviews.repository import CHANGES, DIFFERENCES, PROPOSALS
from signoff_core.wire.jobs import Finding
from signoff_core.wire.reviews import Change, ChangeBacktest

_FINDINGS_SHOWN = 20


def get(call: Call, change_id: str) -> Change:
    session = call.session
    views.find(call, change_id)
    change, proposal = CHANGES.get(session, change_id), PROPOSALS.get(session, change_id)
    if change is None or proposal is None:
        raise NotFound(msg("common.gone", kind="request", id=change_id))
    is_version = proposal.kind == "definition" and proposal.action == "content"
    old = catalog.read(session, proposal.ref, proposal.base).document if is_version and proposal.base else None
    return Change(
        id=change.id,
        kind=proposal.kind,
        name=change.name,
        action=proposal.action,
        digest=change.digest,
        state=change.state,
        author=change.author.user_id,
        reason=proposal.reason,
        proposed_at=to_datetime(change.proposed_at),
        differences=DIFFERENCES.get(session, change_id) or [],
        weakens=list(change.weakens),
        graph_before=old["body"].get("graph") if old else None,
        graph_after=proposal.content["document"]["body"].get("graph") if is_version else None,
        backtests=[_backtest(call, key, job_id) for key, job_id in change.backtests.items()],
        refusal=Problem.of("REFUSED", change.refusal) if change.refusal else None,
    )


def _backtest(call: Call, key: str, job_id: str) -> ChangeBacktest:
    def is_visible(finding: Finding) -> bool:
        """A changed route says something about the data, so the reader must see all of it."""
        state = STATES.get(call.session, finding.instance_id)
        seen = visibility.of(call, state) if state else None
        return seen is not None and seen.nodes is None

    job, found = JOBS.get(call.session, job_id), islice(FINDINGS.span(job_id).records(call.session), _FINDINGS_SHOWN)
    return ChangeBacktest(
        key, job is None or job.state != "running", job.counts if job else {}, list(filter(is_visible, found))
    )
