"""Commands and queries: each reads through a session, asks the engine or checks, and commits once."""
