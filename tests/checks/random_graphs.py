"""Seeded graphs: nested forks, choices and loops, which are then disturbed, and some with no structure at all."""

from random import Random

from signoff_core.checks import check_specification
from tests.checks.sketch import sketch

PROVED = {"DEADLOCK", "RUNS_TWICE", "SEALED_TARGET", "ENDLESS_LOOP", "CANNOT_FINISH", "TOO_COMPLEX"}


class Draft:
    def __init__(self, random):
        self.random = random
        self.links = {"S": []}
        self.data = {}

    def node(self, kinds):
        name = f"{self.random.choice(kinds)}{len(self.links)}"
        self.links[name] = []
        variants = {
            "A": [
                *[{}] * 6,
                {"skipWhen": f"{name} == 0"},
                {"assigneeRule": f"field:{name}", "emptyAssignee": self.random.choice(["approve", "reject"])},
            ],
            "C": [{"recipients": [f"field:{name}"]}],
            "T": [{}, {"delayMinutes": 0}, {"delayMinutes": None, "targetTime": "2030-01-01T00:00:00Z"}],
        }
        self.data[name] = dict(self.random.choice(variants.get(name[0], [{}])))
        return name

    def link(self, source, target, sign=">"):
        self.links[source].append([sign, target])
        return target

    def block(self, after, size):
        """Draw about `size` nodes after one, and give the last."""
        if size <= 1:
            return self.link(after, self.node("AAAAAAACTWPO"))
        share = self.random.randint(1, size - 1)
        kind = self.random.choice(["line", "fork", "fork", "fork", "choice", "loop"] if size > 2 else ["line"])
        if kind == "line":
            return self.block(self.block(after, share), size - share)
        if kind == "loop":
            head = self.link(after, self.node("AAC"))
            test = self.link(self.block(head, size - 2), self.node("G"))
            return self.link(test, head) and test
        split = self.link(after, self.node("F" if kind == "fork" else "G"))
        arms = [share - 1, size - share - 1, *[1] * (self.random.random() < 0.15)]
        lasts = [self.block(split, arm) if arm or self.random.random() < 0.6 else split for arm in arms]
        merge = self.node("J" if kind == "fork" else "CA")
        for last in lasts:
            self.link(last, merge)
        return merge

    def scatter(self, size):
        names = [self.node("AAAAGGFFJCTON") for _ in range(size)] + [self.node("EEXY") for _ in range(2)]
        self.link("S", names[0])
        for position, name in enumerate(names[:size], 1):
            self.link(name, names[position])
            if name[0] in "GF":
                self.link(name, self.random.choice(names[position:]))

    def disturb(self):
        random = self.random
        source = random.choice([name for name in self.links if name[0] not in "SEXY"])
        target = self.node("EEXY") if random.random() < 0.25 else random.choice(list(self.links))
        if random.random() < 0.25:
            detour = self.node("ACCON")
            target = self.link(detour, target, "!" if detour[0] == "N" else ">") and detour
        if random.random() < 0.15:
            random.choice(self.links[source])[1] = target
        elif source[0] in "GFJ":
            self.links[source].insert(random.randint(0, 1), [">", target])
        elif source[0] == "A" and random.random() < 0.3:
            self.data[source]["rejectPolicy"] = random.choice([f"return:{target}", f"return:{target}", "forbid"])
        elif source[0] in "APN":
            self.link(source, target, "!")
        else:
            extra = self.node("GF")
            self.links[extra] = [*self.links[source], [">", target]]
            self.links[source] = [[">", extra]]

    def revise(self):
        """Change the graph as a next version might: a new step, a new branch beside one, or anything at all."""
        source = self.random.choice([name for name, links in self.links.items() if links])
        link = self.random.choice(self.links[source])
        match self.random.choice(["step", "branch", "any"]):
            case "step":
                step = self.node("A")
                self.link(step, link[1])
                link[1] = step
            case "branch" if link[1][0] in "ACTW":
                fork, step, join = self.node("F"), self.node("A"), self.node("J")
                self.links[join], self.links[link[1]] = self.links[link[1]][:1], [[">", join]]
                self.links[fork], self.links[step] = [[">", link[1]], [">", step]], [[">", join]]
                link[1] = fork
            case _:
                self.disturb()

    def text(self):
        return " ".join(f"{source}{sign}{target}" for source, links in self.links.items() for sign, target in links)

    def check(self):
        return check_specification(sketch(self.text(), **self.data))

    def __str__(self):
        return f"{self.text()} with { {name: settings for name, settings in self.data.items() if settings} }"


def draw(seed):
    """A graph of which only the soundness is in doubt: its draft and its report."""
    random = Random(seed)
    while True:
        draft = Draft(random)
        if random.random() < 0.2:
            draft.scatter(random.randint(3, 8))
        else:
            draft.link(draft.block("S", random.randint(3, 10)), draft.node("EEEY"))
        for _ in range(random.choice([0, 1, 1, 2, 2, 3, 4])):
            draft.disturb()
        report = draft.check()
        if all(problem.code in PROVED for problem in report.problems):
            return draft, report
