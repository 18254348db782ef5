def facts(details):
    """An error's details without its message id and parameters."""
    return {key: value for key, value in details.items() if not key.startswith("message_")}
