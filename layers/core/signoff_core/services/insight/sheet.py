"""The figures as one table that is safe to open in a spreadsheet."""

import csv
import io

from msgspec.structs import asdict

from signoff_core.model.exact import Json
from signoff_core.wire.insight import Insight, Outcomes, StepInsight

_COLUMNS = list(dict.fromkeys(("row", "version", *StepInsight.__struct_fields__, *Outcomes.__struct_fields__, "note")))


def as_csv(insight: Insight) -> bytes:
    notes = {
        "Some finished requests are not counted yet.": insight.catching_up,
        "Only the oldest running requests are counted.": insight.waiting_cut,
    }
    note = " ".join(text for text, applies in notes.items() if applies)
    total = {"row": "total", "version": insight.version, "title": insight.title, "note": note}
    rows = [total | asdict(insight.outcomes)]
    rows += [{"row": "version", "version": each.version, **asdict(each.outcomes)} for each in insight.versions]
    rows += [{"row": "step", "version": insight.version, **asdict(step)} for step in insight.steps]
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({column: _inert(value) for column, value in row.items()} for row in rows)
    # Without the mark, Excel reads the file in the machine's own code page.
    return text.getvalue().encode("utf-8-sig")


def _inert(value: Json) -> Json:
    """Any text that opens with a sign or a space could be a formula to some spreadsheet, in some width or locale."""
    return f"'{value}" if isinstance(value, str) and value and not value[0].isalnum() else value
