"""`wf-end`."""

from signoff_core import conditions
from signoff_core.conditions import EvaluationError
from signoff_core.engine import moves
from signoff_core.engine.events.lifecycle import InstanceApproved, InstanceRejected
from signoff_core.engine.people import authority
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.model import labels, schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.process.nodes import End


def perform(run: Run, token: Token, settings: End) -> None:
    node_id = run.node_at(token).id
    if settings.outcome == "rejected" or (settings.outcome is None and token.rejections):
        moves.finish(run, InstanceRejected(node_id=node_id))
    elif len(run.state.tokens) > 1:
        moves.leave(run, token, [])
    else:
        _check_policies(run)
        _check_output(run)
        moves.finish(run, InstanceApproved(node_id=node_id))


def _check_policies(run: Run) -> None:
    """This is the last guard, for what publishing could not prove and for what changes under a running instance."""
    for policy in run.process.policies:
        passed = {visit.node for visit in run.state.visits if visit.approved_by_person}
        missed = [node for node in policy.nodes if node not in passed]
        try:
            applies = (missed or policy.authority) and conditions.meets(policy.when.tree, run.scope())
        except EvaluationError as error:
            raise Failure(error.code, msg("incident.policy_unchecked", name=policy.name, fault=error.msg)) from None
        if applies and not missed and policy.authority and not authority.is_given(run, policy.authority):
            raise Failure("POLICY", msg("incident.no_authority", name=policy.name))
        if applies and missed:
            raise Failure(
                "POLICY", msg("incident.policy", name=policy.name, steps=[run.process.nodes[node] for node in missed])
            )


def _check_output(run: Run) -> None:
    body = run.process.specification.body
    if not body.output or not body.output_type:
        return
    reference = body.output.reference
    value = conditions.lookup(run.instance.data if reference.source == "data" else run.submitted(), reference.path)
    where = ".".join((reference.source, *reference.path))
    if value is None:
        raise Failure(
            "MISSING_FIELD",
            msg("incident.output_missing", where=where, field=labels.titled(run.schema(), reference.path)),
        )
    if not schemas.is_kind(value, body.output_type.kind):
        raise Failure("TYPE_MISMATCH", msg("incident.output_kind", where=where, kind=body.output_type.kind))
    form = run.process.frozen.forms.get(body.output_type.form or "")
    if schema := form.schema if form else body.output_type.schema:
        try:
            schemas.validate(schema, value, "output", stored=value)
        except InvalidArgument as error:
            raise Failure("TYPE_MISMATCH", error.msg) from None
