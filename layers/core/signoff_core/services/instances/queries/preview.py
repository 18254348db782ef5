"""The route and people of an instance before it starts. It runs the engine, and writes nothing."""

from signoff_core.engine import choices, lifecycle
from signoff_core.engine.preview import Route, Script, walk
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.problems import Problem
from signoff_core.model.specification import Frozen, normalise_specification, read_specification
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process
from signoff_core.process.nodes import Approval, Copy, Subprocess, Timer, Work
from signoff_core.process.rules import Strategy
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, catalog, drafts, lookup, review
from signoff_core.services.definitions.grants import allows
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances import starters
from signoff_core.services.instances.commands import starting
from signoff_core.services.instances.facts import StoredFacts, TrialFacts
from signoff_core.services.instances.projections.incidents import incident_rows
from signoff_core.store.ids import new_id
from signoff_core.wire.grants import Right
from signoff_core.wire.instances import Branch, Preview, PreviewRequest, PreviewStep, StepKind

_STEP_KINDS: dict[type, StepKind] = {
    Approval: "approval",
    Copy: "copy",
    Subprocess: "subprocess",
    Timer: "timer",
    Work: "work",
}


def preview(call: Call, ref: str, body: PreviewRequest) -> Preview:
    session = call.session
    definition = _previewable(call, ref, body)
    if body.specification:
        document, frozen = runnable(call, definition, body.specification)
        process, version = compile_process(read_specification(document), frozen)[0], "draft"
    else:
        version = body.version or starting.latest_version(definition)
        process = catalog.load(session, definition.id, version).process
    starter = DirectoryReader(session).require_active(body.starter).id if body.starter else call.caller.user_id
    header = starting.header_for(definition, version, process, new_id(), starter)
    facts = (TrialFacts if body.specification else StoredFacts)(session, definition.id, header.id)
    run = lifecycle.admit(process, header, body.input, session.now, facts)
    # Someone who may read the definition may try out any of its routes. Anyone else is told what a start would say.
    if not call.caller.is_program and not access.can_read(call, definition):
        starters.check_version(call, definition, version)
        starters.check_data(call, run, {}, body.input)
    lifecycle.start(run, body.assignees)
    route = walk(run, Script())
    problems = [Problem.of(row.code, row.cause, row.node_id) for row in incident_rows(run.state, process)]
    problems += [Problem.of("FAILED", run.state.failure)] if run.state.failure else []
    computed = {name: run.instance.data.get(name) for name in process.computed}
    return Preview(_steps(route, process), list(route.nodes), route.edges, run.state.status, problems, computed)


def runnable(call: Call, definition: Definition, specification: JsonObject) -> tuple[JsonObject, Frozen]:
    """Return an unpublished specification, ready to run. It must pass the publish checks."""
    document = normalise_specification(drafts.completed(specification))
    found = review.examine(call, document, definition, drafts.working(call.session, definition).forms)
    if found.problems:
        raise InvalidArgument(msg("request.preview_unsound"), problems=found.problems)
    return document, found.frozen


def _steps(route: Route, process: Process) -> list[PreviewStep]:
    branches = route.branches(process)
    return [
        PreviewStep(
            node_id=node_id,
            title=process.nodes[node_id].title,
            assignees=list(people),
            kind=_STEP_KINDS[type(process.nodes[node_id].data)],
            skipped=route.skipped.get(node_id, []),
            chosen_later=choices.takes(process.nodes[node_id], Strategy.APPROVER_CHOICE),
            branches=[Branch(edge.source, edge.id) for edge in branches[node_id]],
        )
        for node_id, people in route.steps(process).items()
    ]


def _previewable(call: Call, ref: str, body: PreviewRequest) -> Definition:
    if body.specification:
        if body.version:
            raise InvalidArgument(msg("definition.version_and_specification"))
        return access.designable(call, ref)
    if call.caller.user is None and not call.caller.holds(Permission.INSTANCES_START):
        return access.readable(call, ref)
    definition = lookup.find(call.session, ref)
    if call.caller.user is None or access.can_read(call, definition):
        return definition
    if not allows(call, definition, Right.START):
        raise lookup.missing(ref)
    if body.starter and body.starter != call.caller.user_id:
        raise PermissionDenied(msg("request.preview_as_other"))
    return definition
