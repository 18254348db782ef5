"""The table's stream: each new outbox entry is handed on."""

from logging import Logger
from typing import Any, cast

from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response

from signoff_core.ports.table import Key
from signoff_core.services.delivery.relay import Relay
from signoff_core.telemetry import log
from signoff_core.wiring import runtime_for


def handler(event: dict[str, Any], context: Any) -> Any:
    relay = Relay(runtime_for(context), map(_key, event["Records"]))
    processor = BatchProcessor(
        EventType.DynamoDBStreams, raise_on_entire_batch_failure=False, logger=cast(Logger, log())
    )
    failures = process_partial_response(event, lambda record: relay.dispatch(_key(record)), processor)
    relay.finish()
    return failures


def _key(record: Any) -> Key:
    keys = record["dynamodb"]["Keys"]
    return Key(keys["pk"]["S"], keys["sk"]["S"])
