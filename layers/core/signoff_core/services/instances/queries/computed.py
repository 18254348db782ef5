"""The computed fields of a form that is being filled in."""

from signoff_core.engine import derived
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance, State
from signoff_core.model import exact, schemas
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, portal
from signoff_core.services.instances import views
from signoff_core.services.instances.commands import starting
from signoff_core.services.instances.facts import StoredFacts
from signoff_core.services.instances.transaction import run_of
from signoff_core.services.instances.visibility import Visibility
from signoff_core.store.ids import new_id
from signoff_core.wire.instances import ComputedFields


def for_start(call: Call, ref: str, data: JsonObject) -> ComputedFields:
    session, definition = call.session, portal.startable(call, ref)
    version = starting.latest_version(definition)
    process = catalog.load(session, definition.id, version).process
    header = starting.header_for(definition, version, process, new_id(), call.caller.user_id)
    run = Run(
        process, Instance(State(header, session.now), {}), session.now, StoredFacts(session, definition.id, header.id)
    )
    return _computed(run, schemas.with_defaults(run.schema() or {}, data), Visibility(process))


def for_edit(call: Call, instance_id: str, patch: JsonObject) -> ComputedFields:
    instance, seen = views.find(call, instance_id)
    if hidden := [field for field in patch if not seen.shows(field)]:
        raise PermissionDenied(msg("task.field_read_only", field=hidden[0]), field=hidden[0])
    return _computed(run_of(call.session, instance), exact.merge_patch(instance.data, patch), seen)


def _computed(run: Run, data: JsonObject, seen: Visibility) -> ComputedFields:
    result = derived.computed(run, data, lenient=True)
    return ComputedFields({name: result.get(name) for name in run.process.computed if seen.shows(name)})
