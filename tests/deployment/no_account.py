"""A pytest plugin: neither a test nor a process that it starts can reach an AWS account or a real installation."""

import os

_DROPPED = ("AWS_", "SIGNOFF_URL", "SIGNOFF_TOKEN", "SIGNOFF_SMTP_URL")


def pytest_configure():
    for name in [name for name in os.environ if name.startswith(_DROPPED)]:
        del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID="local",
        AWS_SECRET_ACCESS_KEY="local",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        AWS_EC2_METADATA_DISABLED="true",
        DOCKER_HOST="unix:///nonexistent",
        SAM_CLI_TELEMETRY="0",
    )
