"""Seeded damage to a JSON document."""

import copy

ODD = [None, True, -1, 0, 1, 2, 51, 10**40, 1.5, "", " ", "x", "1", "${", "a" * 200, [], [[]], [None], {}, {"id": "a"}]


def mutated(document, chance):
    """A copy with one to three values removed, replaced, or swapped for another of the document's."""
    document = copy.deepcopy(document)
    for _ in range(chance.randint(1, 3)):
        places = list(_places(document))
        if not places:
            break
        holder, key = chance.choice(places)
        other, other_key = chance.choice(places)
        if chance.random() < 0.25:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(chance.choice([chance.choice(ODD), other[other_key]]))
    return document


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
