"""From a file to a checked specification."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

from signoff_core.checks import check_specification
from signoff_core.conditions import fields
from signoff_core.convert.bpmn.process import read_bpmn
from signoff_core.convert.drawing import graph_of, specification_of
from signoff_core.convert.reads import reads_by_field
from signoff_core.convert.report import MODEL, NotConvertible, excerpt
from signoff_core.convert.schema import complete_schema
from signoff_core.convert.sketch import END, Sketch
from signoff_core.convert.yudao.envelope import Envelope, apply_envelope, is_json, read_envelope
from signoff_core.convert.yudao.simple import read_simple
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.model.specification import normalise_specification
from signoff_core.wire.conversion import Conversion, ModelFormat

MODEL_BYTES = 4 * 1024 * 1024
_ELEMENTS_NAMED = 20


def convert(
    source: str | bytes,
    *,
    timezone: str | None = None,
    process: str | None = None,
    encoding: str | None = None,
    answers: Mapping[str, str] | None = None,
) -> Conversion:
    """Raises `InvalidArgument` for a file that is not a model or an answer that does not fit.

    Raises `NotConvertible`, with the report and the questions, while something blocks or a question is open.
    """
    if len(source) > MODEL_BYTES:
        raise InvalidArgument(msg("convert.too_large", limit=MODEL_BYTES))
    sketch = Sketch(_checked_zone(timezone), answers or {})
    try:
        model_format = _read(sketch, sketch.decoded(source, encoding) if encoding else source, process)
    except RecursionError:
        raise InvalidArgument(msg("convert.too_deep")) from None
    _stop_if_unfinished(sketch)
    complete_schema(sketch)
    specification = normalise_specification(specification_of(sketch))
    checked = check_specification(specification)
    if gaps := [problem for problem in checked.problems if problem.code == "CONDITION_GAP"]:
        _close_gaps(sketch, gaps)
        specification = normalise_specification(specification_of(sketch))
        checked = check_specification(specification)
    return Conversion(
        model_format,
        sketch.name,
        sketch.title,
        sketch.description,
        specification,
        sketch.report.notes,
        list(checked.problems),
        list(checked.warnings),
        sketch.questions.asked,
    )


def _read(sketch: Sketch, source: str | bytes, process: str | None) -> ModelFormat:
    if not is_json(source):
        read_bpmn(sketch, source, process, Envelope())
        return "bpmn"
    envelope = read_envelope(sketch, sketch.decoded(source))
    if envelope.simple_model is None:
        read_bpmn(sketch, envelope.bpmn_xml or "", process, envelope)
    elif process is not None:
        raise InvalidArgument(msg("convert.one_process"), field="process")
    else:
        read_simple(sketch, envelope)
    apply_envelope(sketch, envelope)
    return "bpmn" if envelope.simple_model is None else "yudao-simple"


def _stop_if_unfinished(sketch: Sketch) -> None:
    report, questions = sketch.report, sketch.questions
    report.name(MODEL, sketch.title)
    read = {path[0] for path in reads_by_field(sketch)}
    for element, name in sketch.lost_writes:
        if name in read:
            report.blocked(element, msg("convert.lost_write", field=name))
    report.provisional = False
    if not report.obstacles and (unused := questions.unused_answers):
        report.dropped(MODEL, msg("convert.unused_answers", ids=[excerpt(each) for each in unused[:_ELEMENTS_NAMED]]))
    if not report.obstacles and not questions.open:
        return
    report.keep_fields(())
    details: dict[str, Any] = {"report": report.notes, "questions": questions.asked}
    if report.obstacles:
        raise NotConvertible(msg("convert.blocked", titles=report.obstacles[:_ELEMENTS_NAMED]), **details)
    raise NotConvertible(msg("convert.questions_open", count=len(questions.open)), **details, graph=graph_of(sketch))


def _checked_zone(name: str | None) -> str | None:
    try:
        return name and ZoneInfo(name).key
    except (KeyError, OSError, ValueError):
        raise InvalidArgument(msg("convert.unknown_zone", name=name), field="timezone") from None


def _close_gaps(sketch: Sketch, gaps: list[Problem]) -> None:
    """Other engines fail at run time when no branch matches; we do not publish a gateway where that can happen."""
    for gap in gaps:
        gateway = gap.node_id or ""
        end = sketch.invent(f"{gateway}_no_match", END, "No branch matches")
        end.data["outcome"] = "rejected"
        tested = {path[0] for link in sketch.leaving(gateway) if link.condition for path in fields(link.condition)}
        sample = gap.sample
        if isinstance(sample, dict):
            sample = {name: value for name, value in sample.items() if name in tested}
        sketch.link(gateway, end.id).default = True
        sketch.report.changed(gateway, msg("convert.gap_closed", sample=excerpt(exact.dumps(sample).decode())))
