"""From the outbox to its effects: `relay` hands effects on, `step` runs them, and `sweep` finds the lost."""
