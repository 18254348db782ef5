"""Holds each function's policy against the port calls that it makes.

As a pytest plugin, it fails a run in which any test had a function do what its policy would deny.
"""

import json
import re
from contextvars import ContextVar

import pytest

from signoff.host import template
from signoff.host.installation import Installation
from signoff_core.adapters.embedded.blobs import FileBlobs
from signoff_core.adapters.embedded.mail import FolderMailer
from signoff_core.adapters.embedded.messaging import (
    MemoryBus,
    MemoryJobRunner,
    MemoryOutboundQueue,
    MemoryQueue,
    MemoryScheduler,
)
from signoff_core.adapters.embedded.stream import StreamedTable
from signoff_core.adapters.embedded.vault import FileVault
from signoff_core.checks.soundness.budget import Budget

# What the AWS adapter needs for each port call, as "action on resource". test_privileges.py holds this to the adapters.
NEEDS = {
    "table.batch_get": {"dynamodb:GetItem on Table", "dynamodb:BatchGetItem on Table"},
    "table.query": {"dynamodb:Query on Table"},
    "table.query_index": {"dynamodb:Query on Table/index"},
    "table.walk": {"dynamodb:Scan on Table"},
    "table.batch_write": {"dynamodb:BatchWriteItem on Table"},
    "table.Put": {"dynamodb:PutItem on Table"},
    "table.Delete": {"dynamodb:DeleteItem on Table"},
    "table.Check": {"dynamodb:ConditionCheckItem on Table"},
    # Without the right to list, S3 answers 403 for a key that is not there.
    "blobs.get": {"s3:GetObject on Bucket", "s3:ListBucket on Bucket"},
    "blobs.put": {"s3:PutObject on Bucket"},
    "blobs.delete": {"s3:DeleteObject on Bucket"},
    "blobs.upload_target": {"s3:PutObject on Bucket"},
    "blobs.download_url": {"s3:GetObject on Bucket"},
    "scheduler.schedule": {
        "scheduler:CreateSchedule on Timers",
        "iam:PassRole on SchedulerRole",
        "sqs:SendMessage on StepQueue",
    },
    "scheduler.cancel": {"scheduler:DeleteSchedule on Timers"},
    "steps.send": {"sqs:SendMessage on StepQueue"},
    "outbound.send": {"sqs:SendMessage on OutboundQueue"},
    "bus.publish": {"events:PutEvents on Bus"},
    "jobs.start": {"states:StartExecution on Machine"},
    "mailer.send": {"ses:SendEmail on SES", "ses:SendRawEmail on SES"},
    "vault.key": {"secretsmanager:GetSecretValue on SecretKey"},
}

# Not a port call: the function ran a proof, as a publish check or a migration does.
_PROOF = "proof"
_WHOLE_CORE_MB = 1769

# What Lambda itself does under the function's role, to feed it, and what happens only on AWS.
_FEEDING = {
    "meta": {"s3:GetObject on ConsoleBucket", "s3:ListBucket on ConsoleBucket"},
    "relay": {
        *(f"dynamodb:{name} on Table" for name in ("DescribeStream", "GetRecords", "GetShardIterator", "ListStreams")),
        "sqs:SendMessage on FailureQueue",
    },
    "step": {
        f"sqs:{name} on {queue}Queue"
        for name in ("ReceiveMessage", "DeleteMessage", "GetQueueAttributes")
        for queue in ("Step", "Outbound")
    },
}
_ADAPTERS = {
    "table": StreamedTable,
    "blobs": FileBlobs,
    "scheduler": MemoryScheduler,
    "steps": MemoryQueue,
    "outbound": MemoryOutboundQueue,
    "bus": MemoryBus,
    "jobs": MemoryJobRunner,
    "mailer": FolderMailer,
    "vault": FileVault,
}

_function = ContextVar("function", default=None)
_made = set()


def granted(function):
    properties = template.template()["Resources"][template.functions()[function]]["Properties"]
    return {
        f"{action} on {_resource(resource)}"
        for policy in properties.get("Policies", [])
        for statement in policy["Statement"]
        for action in statement["Action"]
        for resource in (statement["Resource"] if isinstance(statement["Resource"], list) else [statement["Resource"]])
    }


def _resource(expression):
    text = json.dumps(expression)
    named = re.search(
        r"SecretKey|Table|ConsoleBucket|Bucket|Timers|SchedulerRole|StepQueue|OutboundQueue|FailureQueue|Bus|Machine|:ses:",
        text,
    )
    return named[0].replace(":ses:", "SES") + "/index" * ("/index/" in text) if named else text


def differences(function, calls):
    needed = _FEEDING.get(function, set()).union(*(NEEDS[call] for call in calls if call != _PROOF))
    if _PROOF in calls and not _has_time_for_a_proof(function):
        needed.add(f"a whole core (MemorySize: {_WHOLE_CORE_MB})")
    return [f"{function} lacks {right}" for right in sorted(needed - granted(function))] + [
        f"{function} never uses {right}" for right in sorted(granted(function) - needed)
    ]


def _has_time_for_a_proof(function):
    document = template.template()
    properties = document["Globals"]["Function"] | document["Resources"][template.functions()[function]]["Properties"]
    return properties["MemorySize"] * properties["Timeout"] >= _WHOLE_CORE_MB * 29


def findings(made):
    calls = {function: {call for caller, call in made if caller == function} for function in template.functions()}
    return [line for function in calls for line in differences(function, calls[function])]


def record(monkeypatch, made):
    """From now on, add each function's port calls to `made`."""
    invoke = Installation.invoke

    def invoke_as(self, function, event):
        mark = _function.set(function)
        try:
            return invoke(self, function, event)
        finally:
            _function.reset(mark)

    def watch(adapter, method, calls_of):
        original = getattr(adapter, method)

        def watched(self, first, *rest, **named):
            # A call with an empty list never reaches AWS.
            if first and (function := _function.get()):
                made.update((function, call) for call in calls_of(first))
            return original(self, first, *rest, **named)

        monkeypatch.setattr(adapter, method, watched)

    monkeypatch.setattr(Installation, "invoke", invoke_as)
    watch(StreamedTable, "transact", lambda writes: [f"table.{type(write).__name__}" for write in writes])
    watch(Budget, "__init__", lambda _: [_PROOF])
    for call in NEEDS:
        port, method = call.split(".")
        if method.islower():
            watch(_ADAPTERS[port], method, lambda _, call=call: [call])


def pytest_configure():
    record(pytest.MonkeyPatch(), _made)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    _made.update(map(tuple, getattr(node, "workeroutput", {}).get("port_calls", [])))


def _missing():
    return [line for line in findings(_made) if " lacks " in line]


def pytest_sessionfinish(session):
    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["port_calls"] = sorted(_made)
    elif _missing():
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    if missing := _missing():
        terminalreporter.section("calls that template.yaml would deny on AWS", red=True)
        terminalreporter.line("\n".join(missing))
