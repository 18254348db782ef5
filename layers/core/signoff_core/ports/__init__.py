"""All that the core asks of the outside. Each port has an AWS adapter and an embedded one."""
