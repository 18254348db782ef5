"""Arithmetic on fractions, so that not even a division rounds before it is compared."""

import operator
from collections.abc import Callable
from decimal import Context, Decimal, Inexact
from fractions import Fraction

from signoff_core.model import limits
from signoff_core.model.exact import Number
from signoff_core.model.messages import msg

OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_MOST_BITS = 4096


def calculate(op: str, left: Fraction, right: Fraction) -> Fraction:
    """Raises `ArithmeticError`, with what went wrong."""
    if op == "/" and not right:
        raise ArithmeticError(msg("condition.by_zero"))
    result = OPERATIONS[op](left, right)
    if max(result.numerator.bit_length(), result.denominator.bit_length()) > _MOST_BITS:
        raise ArithmeticError(msg("condition.overflow"))
    return result


def to_number(value: Fraction) -> Number:
    """The value as data can hold it. Only a decimal that never ends is rounded. Raises `ArithmeticError`."""
    most = limits.NUMBER_DIGITS
    context = Context(prec=most, traps=[])
    number = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    if (context.flags[Inexact] and is_decimal(value)) or not -most <= number.adjusted() < most:
        raise ArithmeticError(msg("condition.too_many_digits", most=most))
    return value.numerator if value.denominator == 1 else number


def is_decimal(value: Fraction) -> bool:
    return pow(10, value.denominator.bit_length(), value.denominator) == 0
