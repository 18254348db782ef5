"""Other engines' models, read into a specification with a report of what did not come along unchanged."""

from signoff_core.convert.conversion import convert
from signoff_core.convert.report import NotConvertible

__all__ = ["NotConvertible", "convert"]
