"""Arithmetic on fractions, so that not even a division rounds before it is compared."""

import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal, Inexact
from fractions import Fraction
from functools import partial, reduce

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


def _rounded(arguments: list[Fraction]) -> Fraction:
    """Halves go away from zero, as in a spreadsheet."""
    value, places = (*arguments, Fraction(0))[:2]
    if places.denominator != 1 or abs(places) > limits.NUMBER_DIGITS:
        raise ArithmeticError(msg("condition.places", most=limits.NUMBER_DIGITS))
    scale = Fraction(10) ** int(places)
    return math.floor(abs(value) * scale + Fraction(1, 2)) / scale * (-1 if value < 0 else 1)


def _extreme(pick: Callable[[list[Fraction]], Fraction], values: list[Fraction]) -> Fraction:
    if not values:
        raise ArithmeticError(msg("condition.no_rows"))
    return pick(values)


def _total(values: list[Fraction]) -> Fraction:
    return reduce(partial(calculate, "+"), values, Fraction(0))


FUNCTIONS: dict[str, Callable[[list[Fraction]], Fraction | bool]] = {
    "sum": _total,
    "count": _total,
    "any": any,
    "all": all,
    "min": partial(_extreme, min),
    "max": partial(_extreme, max),
    "round": _rounded,
}
"""True comes in as 1, and false as 0."""
