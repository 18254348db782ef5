"""The list of open incidents."""

from signoff_core.engine.state import Instance, State
from signoff_core.model.messages import verbatim
from signoff_core.process.graph import Process
from signoff_core.services.instances.ids import part_id
from signoff_core.services.instances.projections.base import Deferrable, ProjectedRow
from signoff_core.services.instances.repository import INCIDENTS, IncidentRow


class Incidents(Deferrable):
    @staticmethod
    def rows(instance: Instance, process: Process) -> list[ProjectedRow]:
        rows = incident_rows(instance.state, process)
        return [ProjectedRow.of(INCIDENTS, row, row.id) for row in rows] if rows else []


def incident_rows(state: State, process: Process) -> list[IncidentRow]:
    header = state.header
    return [
        IncidentRow(
            id=part_id(header.id, incident.number),
            definition_id=header.definition_id,
            title=header.title,
            node_id=state.visit(token.visit).node,
            code=incident.code,
            cause=incident.cause or verbatim(incident.message),
            at=incident.at,
            node_title=process.nodes[state.visit(token.visit).node].title,
            assigned_number=header.assigned_number,
        )
        for token in state.tokens
        if (incident := token.incident)
    ]
