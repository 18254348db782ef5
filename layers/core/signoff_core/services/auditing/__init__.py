"""Reading the audit log. `common.audit` writes it."""
