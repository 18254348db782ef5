"""What is stored of an inspection and of an import."""

import re

from msgspec import Struct

from signoff_core.model.messages import msg
from signoff_core.model.times import DAY, MINUTE
from signoff_core.packages.errors import Fault
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.common.runner import RECEIPT_KEPT_MS
from signoff_core.store.items import Items
from signoff_core.wire.packages import Inspection, PackageImport

CATEGORY = "workflow_package"
READY_MS = 30 * MINUTE
EXPIRED_KEPT_MS = DAY


class InspectionRecord(Struct, frozen=True):
    owner: str
    expires_at: int
    inspection: Inspection
    definition_id: str | None
    """Of the conflicting definition, so that one deleted and made again counts as changed."""

    @property
    def kept_until(self) -> int:
        return self.expires_at + EXPIRED_KEPT_MS


class ImportRecord(Struct, frozen=True):
    owner: str
    applied_at: int
    result: PackageImport

    @property
    def kept_until(self) -> int:
        return self.applied_at + RECEIPT_KEPT_MS


INSPECTIONS = Items(InspectionRecord, "inspection|{0}")
IMPORTS = Items(ImportRecord, "package-import|{0}")
ARCHIVES_KEPT_UNTIL = Items(int, "package-archive|{0}")


def owner_of(caller: Caller) -> str:
    return f"user:{caller.user_id}" if caller.user else f"credential:{caller.credential_id}"


def payload_key(namespace: str, inspection_id: str) -> str:
    return f"{namespace}/inspections/{inspection_id}.json"


def live_inspection(call: Call, inspection_id: str) -> InspectionRecord:
    """Return the caller's own inspection. The store deletes old records late, so their age is checked here."""
    record = INSPECTIONS.get(call.session, inspection_id) if re.fullmatch(r"wpi_\w{1,64}", inspection_id) else None
    if record is None or record.owner != owner_of(call.caller) or call.session.now >= record.kept_until:
        raise Fault.INSPECTION_NOT_FOUND.error(msg("package.no_inspection"))
    if call.session.now >= record.expires_at:
        raise Fault.INSPECTION_EXPIRED.error(msg("package.expired"))
    return record


def own_import(call: Call, import_id: str) -> PackageImport:
    record = IMPORTS.get(call.session, import_id)
    if record is None or record.owner != owner_of(call.caller) or call.session.now >= record.kept_until:
        raise Fault.INSPECTION_NOT_FOUND.error(msg("package.no_import"))
    return record.result
