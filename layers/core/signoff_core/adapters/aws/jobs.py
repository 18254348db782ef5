"""Jobs as executions of Step Functions state machines."""

from collections.abc import Mapping
from hashlib import sha256

import msgspec

from signoff_core.adapters.aws.delivery import delivering
from signoff_core.adapters.aws.service import Service
from signoff_core.ports.messaging import DeliveryFault, JobRef


class StateMachineRunner:
    def __init__(self, service: Service, environment: Mapping[str, str]) -> None:
        self._service = service
        self._environment = environment

    def start(self, job: JobRef) -> None:
        variable = f"SIGNOFF_JOB_{job.kind.upper()}"
        if variable not in self._environment:
            raise DeliveryFault(f"{variable} names no state machine for {job.kind} jobs")
        reference = msgspec.json.encode(job)
        # The name is what makes a second start harmless. A hash always fits its length and alphabet.
        with delivering(harmless="ExecutionAlreadyExists"):
            self._service.client.start_execution(
                stateMachineArn=self._environment[variable],
                name=sha256(reference).hexdigest(),
                input=reference.decode(),
            )
