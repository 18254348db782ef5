"""Structured logs and metrics."""

import logging
import os
from functools import cache
from typing import Literal

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import MetricUnit, single_metric

_UNITS = {"OutboxAge": MetricUnit.Milliseconds}


@cache
def log() -> Logger:
    return Logger()


def info(message: str, **fields: str | int | None) -> None:
    """For a line that every call writes. Powertools checks the level only after it has put the line together."""
    if _standard_logger().isEnabledFor(logging.INFO):
        log().info(message, extra=fields, stacklevel=3)


@cache
def _standard_logger() -> logging.Logger:
    return logging.getLogger(log().name)


def measure(name: Literal["OutboxAge", "Incidents", "Conflicts", "MailDropped", "SetAside"], value: int) -> None:
    # Powertools honours this too, but only after doing the work.
    if os.environ.get("POWERTOOLS_METRICS_DISABLED") == "true":
        return
    with single_metric(name=name, unit=_UNITS.get(name, MetricUnit.Count), value=value, namespace="Signoff"):
        pass
