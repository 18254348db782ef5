"""Decision tables in and out of files. Nothing here stores anything."""

from signoff_core.model.tables import TableContent
from signoff_core.services.resources import tables
from signoff_core.services.resources.repository import TABLES
from signoff_core.sheets import decision_tables, dmn
from signoff_core.sheets.sources import sources_of
from signoff_core.store.session import Session
from signoff_core.wire.tables import SheetFormat, TableFile


def read(session: Session, name: str, file: TableFile) -> TableContent:
    encoding, head = file.encoding or None, TABLES.get(session, name)
    if file.name.lower().endswith((".dmn", ".xml")):
        return dmn.read(file.name, file.content, encoding, name)
    current = tables.load(session, name, head.latest.version).content if head else None
    return decision_tables.read(sources_of(file.name, file.content, encoding)[0], current)


def write(session: Session, name: str, kind: SheetFormat) -> TableFile:
    table = tables.load(session, name, TABLES.find(session, name).latest.version)
    return TableFile(name=f"{name}.{kind}", content=decision_tables.write(table.content, kind))
