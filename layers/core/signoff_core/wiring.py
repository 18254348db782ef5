"""The composition root: where a handler gets its ports."""

import os
from functools import cache

from signoff_core.ports.runtime import Runtime


def runtime_for(context: object) -> Runtime:
    """The embedded host hands its runtime over on the context; Lambda's context has none."""
    supplied: Runtime | None = getattr(context, "runtime", None)
    return supplied or _on_aws()


@cache
def _on_aws() -> Runtime:
    from signoff_core.adapters.aws.runtime import aws_runtime

    return aws_runtime(os.environ)
