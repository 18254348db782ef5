"""A definition's figures as of now: those stored, and those of the instances that have ended since."""

from collections import defaultdict
from datetime import date, timedelta

from signoff_core.engine.tally import WEEKS_KEPT, StepTally, Tallies, Tally, Week
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import access, catalog, lookup
from signoff_core.services.definitions.grants import allows
from signoff_core.services.definitions.repository import VERSION_SUMMARIES, Definition
from signoff_core.services.insight import rollup, waiting
from signoff_core.services.insight.repository import Queue
from signoff_core.services.instances import visibility
from signoff_core.store.session import Session
from signoff_core.wire.grants import Right
from signoff_core.wire.insight import Insight, Outcomes, StepInsight, VersionOutcomes, WeekInsight

_BATCHES_PER_READ = 4


def insight(call: Call, ref: str, version: str | None) -> Insight:
    session, definition = call.session, _readable(call, ref)
    drawn = version or definition.latest_version
    process = catalog.load(session, definition.id, drawn).process if drawn else None
    rollup.catch_up(session, definition.id, _BATCHES_PER_READ)
    tallies, catching_up = _finished(session, definition.id)
    backlog, total = waiting.survey(session, definition.id, version), Tally()
    versions = [version] if version else sorted({*tallies, *backlog.running}, key=lambda name: (len(name), name))
    for name in versions:
        total.add(tallies[name])
    total.add(backlog.ended_visits)
    titles = {node.id: node.title for node in process.nodes.values()} if process else {}
    titles |= _dropped_titles(session, definition.id, {*total.steps, *backlog.queues} - titles.keys())
    return Insight(
        definition_id=definition.id,
        definition=definition.key,
        title=definition.title,
        version=version,
        as_of=to_datetime(session.now),
        outcomes=_outcomes(total, sum(backlog.running.values())),
        versions=[VersionOutcomes(name, _outcomes(tallies[name], backlog.running.get(name, 0))) for name in versions],
        steps=[
            _step(node, title, total.step(node), backlog.queues.get(node, Queue()), session.now)
            for node, title in titles.items()
        ],
        graph=(process.specification.body.graph or None) if process else None,
        catching_up=catching_up,
        waiting_cut=backlog.after is not None,
        weeks=_weeks(total),
    )


def _dropped_titles(session: Session, definition_id: str, node_ids: set[str]) -> dict[str, str]:
    """Return each step's title in the last version that had it."""
    titles: dict[str, str] = {}
    for summary in VERSION_SUMMARIES.span(definition_id).records(session) if node_ids else ():
        nodes = catalog.load(session, definition_id, summary.version).process.nodes
        titles = {node_id: nodes[node_id].title for node_id in node_ids & nodes.keys()} | titles
        if len(titles) == len(node_ids):
            break
    return {node_id: titles.get(node_id, node_id) for node_id in sorted(node_ids)}


def _weeks(total: Tally) -> list[WeekInsight]:
    """A week in which nothing ended is listed too, so that a chart has no hidden gaps."""
    if not total.weeks:
        return []
    first, last = date.fromisoformat(min(total.weeks)), date.fromisoformat(max(total.weeks))
    mondays = [first + timedelta(weeks=number) for number in range((last - first).days // 7 + 1)][-WEEKS_KEPT:]
    weeks = [total.weeks.get(str(monday), Week()) for monday in mondays]
    return [WeekInsight(day, _outcomes(Tally(w.outcomes, w.times), 0)) for day, w in zip(mondays, weeks, strict=True)]


def _readable(call: Call, ref: str) -> Definition:
    definition = lookup.match(call.session, ref)
    if definition and (visibility.reads_everything(call) or visibility.manages(call, definition.id)):
        return definition
    if definition and (access.can_read(call, definition) or allows(call, definition, Right.START)):
        raise PermissionDenied(msg("auth.needs_manager", permission=Permission.INSTANCES_READ))
    raise lookup.missing(ref)


@repeatable
def _finished(session: Session, definition_id: str) -> tuple[Tallies, bool]:
    ledger = rollup.read_ledger(session, definition_id)
    versions, marks = list(ledger.writes), ledger.marks
    tallies = defaultdict(Tally, zip(versions, rollup.stored(session, definition_id, ledger, versions), strict=True))
    for _ in range(_BATCHES_PER_READ):
        batch = rollup.gather(session, definition_id, ledger, marks)
        for version, tally in batch.tallies.items():
            tallies[version].add(tally)
        if not batch.full:
            return tallies, False
        marks = batch.marks
    return tallies, True


def _outcomes(tally: Tally, running: int) -> Outcomes:
    return Outcomes(
        running=running,
        approved=tally.outcomes.get("approved", 0),
        rejected=tally.outcomes.get("rejected", 0),
        cancelled=tally.outcomes.get("cancelled", 0),
        failed=tally.outcomes.get("failed", 0),
        average_ms=tally.times.average,
        longest_ms=tally.times.longest,
        median_ms=tally.times.percentile(0.5),
        p90_ms=tally.times.percentile(0.9),
    )


def _step(node_id: str, title: str, step: StepTally, queue: Queue, now: int) -> StepInsight:
    return StepInsight(
        node_id=node_id,
        title=title,
        visits=step.visits,
        approved=step.approved,
        rejected=step.rejected,
        returned=step.returned,
        average_ms=step.times.average,
        longest_ms=step.times.longest,
        waiting=queue.waiting,
        open_tasks=queue.open_tasks,
        incidents=queue.incidents,
        longest_wait_ms=None if queue.since is None else max(now - queue.since, 0),
        median_ms=step.times.percentile(0.5),
        p90_ms=step.times.percentile(0.9),
        on_time_percent=100 * step.on_time // step.with_deadline if step.with_deadline else None,
    )
