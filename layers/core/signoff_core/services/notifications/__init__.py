"""What other systems and people hear after a commit: bus events, webhooks and mail."""
