"""A pytest plugin: neither a test nor a process that it starts can reach an AWS account or a real installation."""

import os


def pytest_configure():
    for name in [name for name in os.environ if name.startswith(("AWS_", "SIGNOFF_")) and name not in _KEPT]:
        del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID="local",
        AWS_SECRET_ACCESS_KEY="local",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        AWS_EC2_METADATA_DISABLED="true",
        SAM_CLI_TELEMETRY="0",
    )


_KEPT = {"SIGNOFF_CONSOLE_DIR"}
