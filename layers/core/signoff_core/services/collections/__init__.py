"""Collections of records, whose form stays live."""

from signoff_core.services.collections.binding import ProcessStatus, read_for_start, schema_of, write_from_request

__all__ = ["ProcessStatus", "read_for_start", "schema_of", "write_from_request"]
