"""What a model does not say, and a person can."""

from collections.abc import Mapping

from signoff_core import conditions
from signoff_core.conditions import Expr, tree
from signoff_core.convert.report import Report, excerpt, sentence
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import Message, msg
from signoff_core.process.rules import Rule
from signoff_core.wire.conversion import AnswerChoice, AnswerKind, ConversionQuestion

UNANSWERED = ("?",)
"""The field that a condition reads until its question is answered."""


class Questions:
    """Each way of asking gives the answer if there is one, so that one run collects every open question."""

    def __init__(self, report: Report, answers: Mapping[str, str]) -> None:
        self._report, self._answers = report, answers
        self._asked: dict[str, ConversionQuestion] = {}
        self._reshaping = False

    @property
    def asked(self) -> list[ConversionQuestion]:
        return list(self._asked.values())

    @property
    def open(self) -> list[ConversionQuestion]:
        return [question for question in self._asked.values() if question.answer is None]

    @property
    def unused_answers(self) -> list[str]:
        return [question_id for question_id in self._answers if question_id not in self._asked]

    def begin_reshaping(self) -> None:
        """From here on, what the conversion does depends on every earlier answer."""
        self._reshaping = True
        self._report.provisional = bool(self.open)

    def choose(self, question_id: str, element: str, question: Message, choices: Mapping[str, Message]) -> str | None:
        asked = self._ask(question_id, element, "choice", question, choices)
        if asked.answer is not None and asked.answer not in choices:
            raise _mistake(asked, msg("convert.answer_not_a_choice", choices=list(choices)))
        return asked.answer

    def approves(self, topic: str, element: str, question: Message) -> bool | None:
        choices = {"approved": msg("convert.choice_approved"), "rejected": msg("convert.choice_rejected")}
        answer = self.choose(f"{topic}:{element}", element, question, choices)
        return None if answer is None else answer == "approved"

    def assignee(self, element: str, reason: Message, suggested: Mapping[str, Message] | None = None) -> str | None:
        """An assignee rule, or one of the suggested values."""
        choices = {
            **(suggested or {}),
            "starter-leader": msg("convert.choice_starter_leader"),
            "starter": msg("convert.choice_starter"),
            "starter-choice": msg("convert.choice_starter_choice"),
        }
        asked = self._ask(f"assignee:{element}", element, "rule", msg("convert.ask_assignee", reason=reason), choices)
        if asked.answer is not None and asked.answer not in choices:
            try:
                Rule(asked.answer)
            except (ValueError, conditions.ParseError):
                raise _mistake(asked, msg("convert.answer_not_a_rule")) from None
        return asked.answer

    def condition(self, topic: str, element: str, question: Message) -> Expr:
        choices = {"true": msg("convert.choice_always"), "false": msg("convert.choice_never")}
        asked = self._ask(f"{topic}:{element}", element, "condition", question, choices)
        if asked.answer is None:
            return tree.Compare("==", tree.Field(UNANSWERED), tree.Const(asked.id))
        try:
            return conditions.parse(asked.answer)
        except conditions.ParseError:
            raise _mistake(asked, msg("convert.answer_not_a_condition")) from None

    def _ask(
        self, question_id: str, element: str, kind: AnswerKind, question: Message, choices: Mapping[str, Message]
    ) -> ConversionQuestion:
        answer = self._answers.get(question_id, "").strip() or None
        offered = [AnswerChoice(value, sentence(label), **label.fields()) for value, label in choices.items()]
        title = self._report.title_of(element)
        asked = ConversionQuestion(
            question_id, element, title, kind, sentence(question), offered, answer, **question.fields()
        )
        self._asked[question_id] = asked
        self._report.provisional |= self._reshaping and answer is None
        return asked


def _mistake(question: ConversionQuestion, reason: Message) -> InvalidArgument:
    message = msg(
        "convert.bad_answer", answer=excerpt(question.answer), id=question.id, title=question.title, reason=reason
    )
    return InvalidArgument(message, field=f"answers.{question.id}", question=question.id)
