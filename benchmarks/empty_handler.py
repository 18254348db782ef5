"""The peer of the cold start: botocore and Powertools, doing nothing."""

from typing import Any

import botocore.session
from aws_lambda_powertools import Logger, Metrics
from aws_lambda_powertools.event_handler import APIGatewayHttpResolver

logger, metrics, table = Logger(), Metrics(), botocore.session.get_session().create_client("dynamodb")
app = APIGatewayHttpResolver()


@app.post("/v1/tasks/<task_id>/approve")
def approve(task_id: str) -> dict[str, str]:
    return {}


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return app.resolve(event, context)
