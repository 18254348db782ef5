"""The step queue: timers, children, long runs, webhooks and mail."""

from logging import Logger
from typing import Any, cast

from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord

from signoff_core.services.delivery.step import step
from signoff_core.telemetry import log
from signoff_core.wiring import runtime_for


def handler(event: dict[str, Any], context: Any) -> Any:
    def run(record: SQSRecord) -> None:
        step(runtime_for(context), record.body)

    processor = BatchProcessor(EventType.SQS, raise_on_entire_batch_failure=False, logger=cast(Logger, log()))
    return process_partial_response(event, run, processor)
