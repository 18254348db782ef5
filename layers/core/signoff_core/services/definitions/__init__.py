"""Definitions: their drafts, versions, grants and categories."""
