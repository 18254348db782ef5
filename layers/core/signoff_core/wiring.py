"""The composition root: where a handler gets its ports."""

import gc
import os
from functools import cache

from signoff_core.ports.blobs import Blobs
from signoff_core.ports.runtime import Runtime


def runtime_for(context: object) -> Runtime:
    """The embedded host hands its runtime over on the context; Lambda's context has none."""
    supplied: Runtime | None = getattr(context, "runtime", None)
    return supplied or _on_aws()


@cache
def _on_aws() -> Runtime:
    """Loading botocore and a client makes many objects that stay for good, so the collector is kept off them."""
    gc.disable()
    try:
        from signoff_core.adapters.aws.runtime import aws_runtime

        return aws_runtime(os.environ, with_table_client=True)
    finally:
        gc.freeze()
        gc.enable()


def console_file(name: str) -> bytes | None:
    """None for every name unless this is a stack without CloudFront."""
    bucket = os.environ.get("SIGNOFF_CONSOLE_BUCKET")
    return _bucket(bucket).get(name) if bucket else None


@cache
def _bucket(name: str) -> Blobs:
    from signoff_core.adapters.aws.blobs import S3Blobs
    from signoff_core.adapters.aws.service import Service

    return S3Blobs(Service("s3", os.environ.get("SIGNOFF_AWS_ENDPOINT")), name)
