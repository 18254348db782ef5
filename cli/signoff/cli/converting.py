"""`signoff convert`, with its questions."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signoff.cli.failures import FAILED
from signoff.cli.options import Encoding, Timezone, read_file
from signoff.cli.output import print_json, say
from signoff.cli.problems import describe
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.text import decode

if TYPE_CHECKING:
    from signoff_core.wire.conversion import Conversion, ConversionNote, ConversionQuestion

_OTHER_ANSWERS = {
    "rule": "Or any assignee rule, such as user:ann, role:finance or dept-leader:sales",
    "condition": "Or any condition, such as amount > 1000",
}


def convert(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A yudao model in JSON, or BPMN 2.0.")],
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON that maps each question's id to its answer.")
    ] = None,
    timezone: Timezone = None,
    process: Annotated[str | None, typer.Option(metavar="ID", help="Which of a BPMN file's processes.")] = None,
    encoding: Encoding = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report along with the specification.")] = False,
) -> None:
    """Print a yudao or BPMN model as a specification, offline. The report and any questions go to standard error."""
    from signoff_core.convert import NotConvertible, conversion

    source, given = read_file(file, conversion.MODEL_BYTES), _read_answers(answers) if answers else {}

    def attempt(answered: dict[str, str]) -> "Conversion":
        return conversion.convert(source, timezone=timezone, process=process, encoding=encoding, answers=answered)

    try:
        result = _converse(attempt, given) if str(file) != "-" and is_interactive() else attempt(given)
    except NotConvertible as refusal:
        report, questions = refusal.details["report"], refusal.details["questions"]
        if as_json:
            print_json({"report": report, "questions": questions})
        _say_report(report)
        if unanswered := [question for question in questions if question.answer is None]:
            for question in unanswered:
                _say_question(question, numbered=False)
            example = exact.dumps({unanswered[0].id: unanswered[0].choices[0].value}).decode()
            say(f"Answer in a terminal, or pass --answers with a file such as {example}", err=True)
        say(f"Error: {refusal.message}", err=True)
        raise typer.Exit(FAILED) from None
    print_json(result if as_json else result.specification)
    _say_report(result.report)
    say(*describe(result.warnings, "Warning"), *describe(result.problems), err=True)
    if result.problems:
        say("Error: The model was converted, but will not publish until these problems are mended.", err=True)
        raise typer.Exit(FAILED)


def is_interactive() -> bool:
    """Standard output may go to a file: the questions are asked on standard error."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def _converse(attempt: Callable[[dict[str, str]], "Conversion"], given: dict[str, str]) -> "Conversion":
    """Convert again after each answer, since one answer can settle other questions or raise new ones."""
    from signoff_core.convert import NotConvertible

    typed: dict[str, str] = {}
    try:
        while True:
            try:
                return attempt(given | typed)
            except InvalidArgument as mistake:
                if typed.pop(mistake.details.get("question", ""), None) is None:
                    raise
                say(mistake.message, err=True)
            except NotConvertible as refusal:
                question = next((each for each in refusal.details["questions"] if each.answer is None), None)
                blocked = any(note.kind == "blocked" for note in refusal.details["report"])
                if blocked or question is None or (answer := _ask(question)) is None:
                    raise
                typed[question.id] = answer
    finally:
        if typed:
            say(
                f"To give these answers again, save this for --answers: {exact.dumps(given | typed).decode()}", err=True
            )


def _ask(question: "ConversionQuestion") -> str | None:
    """None if the person gives up."""
    _say_question(question, numbered=True)
    try:
        answer: str = typer.prompt("Answer", err=True).strip()
    except typer.Abort:
        say("", err=True)
        return None
    return {str(number): choice.value for number, choice in enumerate(question.choices, 1)}.get(answer, answer)


def _read_answers(path: Path) -> dict[str, str]:
    try:
        answers = exact.loads(decode(path.read_bytes()).text)
    except ValueError as error:
        raise InvalidArgument(msg("convert.answers_not_json", file=str(path), detail=str(error))) from None
    if not isinstance(answers, dict) or not all(isinstance(answer, str) for answer in answers.values()):
        raise InvalidArgument(msg("convert.answers_not_texts", file=str(path)))
    return answers


def _say_question(question: "ConversionQuestion", *, numbered: bool) -> None:
    say(f"Question {question.id}, about {question.title}: {question.message}", err=True)
    for number, choice in enumerate(question.choices, 1):
        say(f"  {f'{number}. ' if numbered else ''}{choice.value}: {choice.message}", err=True)
    if question.kind in _OTHER_ANSWERS:
        say(f"  {_OTHER_ANSWERS[question.kind]}", err=True)


def _say_report(report: Sequence["ConversionNote"]) -> None:
    say(*(f"{note.kind.capitalize()} {note.title}: {note.message}" for note in report), err=True)
