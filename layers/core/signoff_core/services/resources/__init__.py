"""What definitions and instances refer to: forms, collections, queues, expressions and uploads."""
