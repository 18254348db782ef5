"""The figures as one table for a spreadsheet."""

from io import BytesIO

from msgspec.structs import asdict

from signoff_core.sheets import writing
from signoff_core.wire.insight import Insight, Outcomes, StepInsight

_ADDED_LAST = ("median_ms", "p90_ms", "week")
_FIRST = dict.fromkeys(("row", "version", *StepInsight.__struct_fields__, *Outcomes.__struct_fields__, "note"))
_COLUMNS = [*(name for name in _FIRST if name not in _ADDED_LAST), *_ADDED_LAST]


def as_csv(insight: Insight) -> bytes:
    notes = {
        "Some finished requests are not counted yet.": insight.catching_up,
        "Some running requests are not counted yet.": insight.waiting_cut,
    }
    note = " ".join(text for text, applies in notes.items() if applies)
    total = {"row": "total", "version": insight.version, "title": insight.title, "note": note}
    rows = [total | asdict(insight.outcomes)]
    rows += [{"row": "version", "version": each.version, **asdict(each.outcomes)} for each in insight.versions]
    rows += [{"row": "step", "version": insight.version, **asdict(step)} for step in insight.steps]
    rows += [{"row": "week", "week": each.week, **asdict(each.outcomes)} for each in insight.weeks]
    writing.write_csv(content := BytesIO(), [_COLUMNS, *([row.get(column) for column in _COLUMNS] for row in rows)])
    return content.getvalue()
