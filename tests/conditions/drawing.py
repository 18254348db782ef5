"""Random conditions and inputs, over few enough values that they often meet."""

from decimal import Decimal

SCHEMA = {
    "type": "object",
    "required": ["amount", "days", "kind", "urgent", "city", "due", "tags", "budget", "reference"],
    "properties": {
        "amount": {"type": "number", "minimum": 0},
        "budget": {"type": "number"},
        "days": {"type": "integer", "minimum": 1, "maximum": 4},
        "kind": {"enum": ["travel", "meal", "gift"]},
        "urgent": {"type": "boolean"},
        "city": {"type": "string"},
        "due": {"type": "string", "format": "date"},
        "sent": {"type": "string", "format": "date-time"},
        "tags": {"type": "array", "items": {"type": "string"}},
        "supplier": {"type": "object", "properties": {"score": {"type": "number"}}},
        "reference": {"type": "string", "pattern": "^PO-[0-9]{4}$"},
    },
}

VALUES = {
    "amount": [0, 50, 100, Decimal("100.5"), 200, 250, 400],
    "budget": [-1, 0, 100, 200],
    "days": [1, 2, 3, 4],
    "kind": ["travel", "meal", "gift"],
    "urgent": [True, False],
    "city": ["Oslo", "Rome", "研发", ""],
    "due": ["2026-01-30", "2026-01-31", "2026-02-01", "2026-02-02"],
    "sent": [None, "2026-01-31T09:00:00Z", "2026-01-31T10:00:00+01:00", "2026-01-31T23:30:00-02:00"],
    "tags": [[], ["a"], ["b"], ["a", "b"], ["Oslo"]],
    "supplier": [None, {}, {"score": 1}, {"score": 2}],
    "reference": ["PO-0001"],
}


def some_input(rng):
    return {name: value for name, values in VALUES.items() if (value := rng.choice(values)) is not None}


def some_comparison(rng):
    op, is_ = rng.choice(["<", "<=", ">", ">=", "==", "!="]), rng.choice(["==", "!="])
    return rng.choice(
        [
            *[f"amount {op} {rng.choice([0, 100, 200])}"] * 3,
            f"days {op} {rng.choice([1, 2, 2.5, 4])}",
            f"{rng.choice([100, 200])} {op} amount * 2",
            f"amount {op} budget",
            f"budget - amount / 2 {op} days",
            f"amount * days {op} 200",
            f"amount / budget {op} 1",
            f"amount {op} (urgent ? 100 : 200)",
            f"kind {is_} '{rng.choice(VALUES['kind'])}'",
            "kind in ['meal', 'gift']",
            "days in [1, 2]",
            "urgent",
            f"urgent {is_} (days > 2)",
            f"city {is_} '{rng.choice(VALUES['city'])}'",
            "city not in ['Oslo', 'Rome']",
            "city contains 'o'",
            "city in tags",
            f"tags contains '{rng.choice('ab')}'",
            f"due {op} '2026-0{rng.choice(['1-31', '2-01'])}'",
            f"sent {op} '2026-01-31{rng.choice(['', 'T09:00:00Z'])}'",
            f"sent {op} due",
            f"sent {is_} null",
            f"supplier {is_} null",
            f"supplier.score {op} 1",
            f"supplier.score {is_} null",
        ]
    )


def some_condition(rng, depth=2, comparison=some_comparison):
    if depth == 0 or rng.random() < 0.4:
        return comparison(rng)
    a, b, c = (some_condition(rng, depth - 1, comparison) for _ in range(3))
    return rng.choice([*[f"({a}) && ({b})", f"({a}) || ({b})"] * 3, f"!({a})", f"({a}) ? ({b}) : ({c})"])
