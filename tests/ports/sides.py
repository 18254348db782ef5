"""The messaging ports of each side, with a way to see what they were handed."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec
from moto.core import DEFAULT_ACCOUNT_ID
from moto.ses import ses_backends

from signoff_core.adapters.aws.runtime import aws_runtime
from signoff_core.adapters.aws.service import Service
from signoff_core.ports.messaging import BusEvent, JobRef

SENDER = "signoff@example.com"
ROLE = f"arn:aws:iam::{DEFAULT_ACCOUNT_ID}:role/any"


@dataclass
class Embedded:
    runtime: Any
    directory: Any

    def queued(self):
        with self.runtime.steps.take(100) as messages:
            return messages

    def scheduled(self):
        return {name: message for name, (_, message) in self.runtime.scheduler.schedules.items()}

    def published(self):
        return list(self.runtime.bus.events)

    def started(self):
        with self.runtime.jobs.take(100) as jobs:
            return jobs

    def mailed(self):
        return [file.read_text() for file in self.directory.glob("mail/*.eml")]


class OnMoto:
    def __init__(self):
        self._sqs, self._scheduler, self._states = (Service(n).client for n in ("sqs", "scheduler", "stepfunctions"))
        self._steps, self._heard = (self._sqs.create_queue(QueueName=name)["QueueUrl"] for name in ("steps", "heard"))
        outbound = self._sqs.create_queue(QueueName="outbound.fifo", Attributes={"FifoQueue": "true"})["QueueUrl"]
        arn = f"arn:aws:sqs:us-east-1:{DEFAULT_ACCOUNT_ID}"
        events = Service("events").client
        events.put_rule(Name="all", EventPattern='{"source": ["signoff"]}')
        events.put_targets(Rule="all", Targets=[{"Id": "heard", "Arn": f"{arn}:heard"}])
        Service("ses").client.verify_email_identity(EmailAddress=SENDER)
        self._machine = self._states.create_state_machine(name="m", definition="{}", roleArn=ROLE)["stateMachineArn"]
        settings = {
            "TABLE": "items",
            "BUCKET": "blobs",
            "BUS": "default",
            "STEP_QUEUE_URL": self._steps,
            "OUTBOUND_QUEUE_URL": outbound,
            "STEP_QUEUE_ARN": f"{arn}:steps",
            "FAILURE_QUEUE_ARN": f"{arn}:failures",
            "SCHEDULE_GROUP": "default",
            "SCHEDULER_ROLE_ARN": ROLE,
            "JOB_BACKTEST": self._machine,
            "MAIL_FROM": SENDER,
            "SECRET_KEY_ID": Service("secretsmanager").client.create_secret(Name="key", SecretString="k" * 64)["ARN"],
        }
        self.runtime = aws_runtime({f"SIGNOFF_{name}": value for name, value in settings.items()})

    def queued(self, url=None):
        bodies = []
        while batch := self._sqs.receive_message(QueueUrl=url or self._steps, MaxNumberOfMessages=10).get("Messages"):
            bodies += [message["Body"] for message in batch]
        return bodies

    def scheduled(self):
        names = [each["Name"] for each in self._scheduler.list_schedules()["Schedules"]]
        return {name: self._scheduler.get_schedule(Name=name)["Target"]["Input"] for name in names}

    def published(self):
        return [BusEvent(each["detail-type"], each["detail"]) for each in map(json.loads, self.queued(self._heard))]

    def started(self):
        executions = self._states.list_executions(stateMachineArn=self._machine)["executions"]
        inputs = [self._states.describe_execution(executionArn=each["executionArn"])["input"] for each in executions]
        return [msgspec.json.decode(each, type=JobRef) for each in inputs]

    def mailed(self):
        return [each.raw_data for each in ses_backends[DEFAULT_ACCOUNT_ID]["us-east-1"].sent_messages]
