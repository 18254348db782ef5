"""The table's stream: each new outbox entry is handed on."""

from logging import Logger
from typing import Any, cast

from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.data_classes.dynamo_db_stream_event import DynamoDBRecord

from signoff_core.ports.table import Key
from signoff_core.services.delivery.relay import relay
from signoff_core.telemetry import log
from signoff_core.wiring import runtime_for


def handler(event: dict[str, Any], context: Any) -> Any:
    def hand_on(record: DynamoDBRecord) -> None:
        keys = record["dynamodb"]["Keys"]
        relay(runtime_for(context), Key(keys["pk"]["S"], keys["sk"]["S"]))

    processor = BatchProcessor(
        EventType.DynamoDBStreams, raise_on_entire_batch_failure=False, logger=cast(Logger, log())
    )
    return process_partial_response(event, hand_on, processor)
