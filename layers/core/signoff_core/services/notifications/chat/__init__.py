"""Slack, Feishu and Microsoft Teams."""
