"""The runtime of a Lambda function, from the variables that the template gives it."""

import time
from collections.abc import Mapping
from functools import partial

from signoff_core.adapters.aws.blobs import S3Blobs
from signoff_core.adapters.aws.bus import EventBridgeBus
from signoff_core.adapters.aws.jobs import StateMachineRunner
from signoff_core.adapters.aws.mail import SesMailer
from signoff_core.adapters.aws.queue import SqsOutboundQueue, SqsQueue
from signoff_core.adapters.aws.scheduler import EventBridgeScheduler
from signoff_core.adapters.aws.service import Service
from signoff_core.adapters.aws.table import DynamoTable
from signoff_core.adapters.aws.vault import SecretsManagerVault
from signoff_core.adapters.clock import wall_clock
from signoff_core.ports.runtime import Config, Runtime


def aws_runtime(environment: Mapping[str, str], *, with_table_client: bool = False) -> Runtime:
    """Only the table must be named: a process that has no use for another resource may leave it out.

    Clients are made on first use. With `with_table_client`, that of the table is made now.
    """

    def setting(name: str) -> str:
        return environment.get(f"SIGNOFF_{name}", "")

    service = partial(Service, endpoint=setting("AWS_ENDPOINT"))
    config = Config.from_environment(environment)
    dynamodb = service("dynamodb")
    if with_table_client:
        _ = dynamodb.client
    steps = SqsQueue(service("sqs"), setting("STEP_QUEUE_URL"), time.sleep)
    return Runtime(
        table=DynamoTable(dynamodb, environment["SIGNOFF_TABLE"], time.sleep),
        blobs=S3Blobs(service("s3"), setting("BUCKET")),
        scheduler=EventBridgeScheduler(
            service("scheduler"),
            steps,
            wall_clock,
            group=setting("SCHEDULE_GROUP"),
            role_arn=setting("SCHEDULER_ROLE_ARN"),
            queue_arn=setting("STEP_QUEUE_ARN"),
            failure_queue_arn=setting("FAILURE_QUEUE_ARN"),
        ),
        steps=steps,
        outbound=SqsOutboundQueue(service("sqs"), setting("OUTBOUND_QUEUE_URL"), time.sleep),
        bus=EventBridgeBus(service("events"), setting("BUS"), time.sleep),
        jobs=StateMachineRunner(service("stepfunctions"), environment),
        mailer=SesMailer(service("sesv2"), config.mail_from),
        vault=SecretsManagerVault(service("secretsmanager"), setting("SECRET_KEY_ID")),
        clock=wall_clock,
        pause=time.sleep,
        config=config,
    )
