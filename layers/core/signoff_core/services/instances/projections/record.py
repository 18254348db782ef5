"""The collection record that an instance runs on, which follows its data and its status."""

from signoff_core.engine.run import Run
from signoff_core.services.instances.projections.base import Atomic
from signoff_core.services.resources import binding
from signoff_core.store.session import Session

_PROCESS_STATUS = {"running": 1, "approved": 2, "rejected": 3, "cancelled": 4, "failed": 5}


class CollectionRecord(Atomic):
    def __init__(self, before: Run) -> None:
        self._data_seq = before.state.data_seq

    def write(self, session: Session, run: Run, *, new: bool) -> None:
        state, record = run.state, run.state.header.record
        if record and (new or state.data_seq != self._data_seq or run.has_just_ended):
            status = _PROCESS_STATUS[state.status]
            binding.write_from_instance(
                session, record.collection, record.id, run.instance.data, state.header.id, status
            )
