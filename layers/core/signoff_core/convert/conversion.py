"""From a file's text to a checked specification."""

from zoneinfo import ZoneInfo

from signoff_core.checks import check_specification
from signoff_core.convert.bpmn.process import read_bpmn
from signoff_core.convert.drawing import specification_of
from signoff_core.convert.sketch import END, Sketch
from signoff_core.convert.yudao.envelope import Envelope, apply_envelope, read_envelope
from signoff_core.convert.yudao.simple import read_simple
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.problems import Problem
from signoff_core.model.specification import normalise_specification
from signoff_core.wire.conversion import Conversion, ModelFormat

MODEL_BYTES = 4 * 1024 * 1024


def convert(source: str | bytes, *, timezone: str | None = None, process: str | None = None) -> Conversion:
    """Raises `InvalidArgument` for a file that is not a model, and `NotConvertible` with the report."""
    if len(source) > MODEL_BYTES:
        raise InvalidArgument(f"The model passes the limit of {MODEL_BYTES // 1024**2} MiB")
    sketch = Sketch(_checked_zone(timezone))
    try:
        model_format = _read(sketch, source, process)
    except RecursionError:
        raise InvalidArgument("The model is nested too deeply") from None
    for element, name in sketch.lost_writes:
        if name in sketch.read:
            sketch.report.blocked(element, f"It sets {name}, on which the route or an approver depends")
    sketch.report.stop_if_blocked()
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
    )


def _read(sketch: Sketch, source: str | bytes, process: str | None) -> ModelFormat:
    envelope = read_envelope(sketch, source)
    if envelope is None:
        read_bpmn(sketch, source, process, Envelope())
        return "bpmn"
    if envelope.simple_model is None:
        read_bpmn(sketch, envelope.bpmn_xml or "", process, envelope)
    elif process is not None:
        raise InvalidArgument("A Simple model holds one process, so there is none to choose")
    else:
        read_simple(sketch, envelope)
    apply_envelope(sketch, envelope)
    return "bpmn" if envelope.simple_model is None else "yudao-simple"


def _checked_zone(name: str | None) -> str | None:
    try:
        return name and ZoneInfo(name).key
    except (KeyError, OSError, ValueError):
        raise InvalidArgument(f"{name!r} is not a time zone such as Asia/Shanghai") from None


def _close_gaps(sketch: Sketch, gaps: list[Problem]) -> None:
    """Other engines fail at run time when no branch matches; we do not publish a gateway where that can happen."""
    for gap in gaps:
        gateway = gap.node_id or ""
        end = sketch.invent(f"{gateway}_no_match", END, "No branch matches")
        end.data["outcome"] = "rejected"
        sketch.link(gateway, end.id).default = True
        sample = exact.dumps(gap.sample).decode()
        sketch.report.changed(gateway, f"No branch matches {sample}. That was an error; now the request is rejected")
