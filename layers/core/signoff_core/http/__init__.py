"""API Gateway events in, replies out.

Powertools' resolver is not used: it keeps the current event on a class, which the embedded host's threads would
share, and it reads decimals as floats.
"""

from signoff_core.http.api import Api
from signoff_core.http.dialects import DESIGNER, PACKAGES, V1
from signoff_core.http.replies import File, Reply

__all__ = ["DESIGNER", "PACKAGES", "V1", "Api", "File", "Reply"]
