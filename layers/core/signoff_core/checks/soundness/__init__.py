"""The proof that no run of a graph gets stuck. docs/reference/checks.md gives the method."""

from signoff_core.checks.soundness.midway import Position, fault_from
from signoff_core.checks.soundness.proof import check

__all__ = ["Position", "check", "fault_from"]
