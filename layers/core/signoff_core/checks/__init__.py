"""What publishing checks. Pure: whatever needs the store is looked up by the caller, guided by `references`."""

from signoff_core.checks.publish import Report, check_specification
from signoff_core.checks.uses import References, references

__all__ = ["References", "Report", "check_specification", "references"]
