"""From the outbox to its effects: `relay` hands errands on, `step` runs them, and `sweep` finds the lost."""
