"""What every service uses: the call, the command runner, the paginator and the audit log."""
