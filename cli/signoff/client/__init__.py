"""The Python SDK. Its models are in `signoff.client.models`, and its errors in `signoff.client.errors`."""

from signoff.client.client import Client
from signoff.client.errors import ApiError, NetworkError
from signoff.client.paging import Listing
from signoff_core.model.errors import SignoffError

__all__ = ["ApiError", "Client", "Listing", "NetworkError", "SignoffError"]
