"""The rows by which workers find the work that nobody has leased."""

from signoff_core.engine.state import Instance
from signoff_core.model.times import sortable
from signoff_core.process.graph import Process
from signoff_core.services.instances.ids import part_id
from signoff_core.services.instances.projections.base import Deferrable, ProjectedRow
from signoff_core.services.instances.repository import QUEUED_WORK


class QueuedWork(Deferrable):
    @staticmethod
    def rows(instance: Instance, process: Process) -> list[ProjectedRow]:
        state, rows = instance.state, []
        for token in state.tokens:
            if (work := token.work) and not work.lease:
                work_id = part_id(state.header.id, token.visit)
                rows.append(ProjectedRow.of(QUEUED_WORK, work_id, work.queue, sortable(work.available_at), work_id))
        return rows
