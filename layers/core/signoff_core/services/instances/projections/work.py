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
        state = instance.state
        queued = [
            (part_id(state.header.id, token.visit), token.work)
            for token in state.tokens
            if token.work and not token.work.lease
        ]
        return [
            ProjectedRow.of(QUEUED_WORK, work_id, work.queue, sortable(work.available_at), work_id)
            for work_id, work in queued
        ]
