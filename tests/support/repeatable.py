"""The product's ids, tokens and keys, drawn from a seed so that a test has the same result every time."""

import secrets
from random import Random
from unittest.mock import patch


def seeded_secrets(seed):
    """A context in which `secrets` is repeatable. Two installations in one process need different seeds."""
    return patch.object(secrets, "token_bytes", Random(seed).randbytes)
