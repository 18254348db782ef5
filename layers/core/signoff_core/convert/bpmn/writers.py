"""Who sets each variable. BPMN lets anyone set any, so it is worked out from forms, names and the routes."""

from signoff_core.conditions import tree
from signoff_core.convert import vocabulary
from signoff_core.convert.bpmn import branches
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.reads import Read, compared_values, reads_by_field, rules_of
from signoff_core.convert.routes import Routes
from signoff_core.convert.sketch import APPROVAL, CHOICE, INCLUSIVE, SUBPROCESS, WORK, Sketch, Step
from signoff_core.model.messages import Message, msg


def is_task(step: Step) -> bool:
    return step.shape == APPROVAL and "approveType" not in step.data


def assign_writers(reading: Reading) -> None:
    sketch = reading.sketch
    routes, reads = Routes(sketch), reads_by_field(sketch)
    variables = [each for path, uses in reads.items() for each in _variables(reading, routes, path, uses)]
    for variable in variables:
        variable.assign(variables)
    sketch.lost_writes.clear()
    _mark_returned_to(sketch, routes)
    facts = [variable.name for variable in variables if variable.is_fact]
    for task in filter(is_task, sketch.steps.values()):
        if task.fills_in and task.id not in reading.declared_forms:
            _let_correct(reading, routes, task, list(dict.fromkeys([*reading.start_fields, *facts])))


def _variables(reading: Reading, routes: Routes, path: tree.Path, reads: list[Read]) -> list["_Variable"]:
    """Two for a name such as `manager`, if it holds an assignee and is also tested to be true or approved."""
    tests, people = [read for read in reads if read.link], [read for read in reads if read.names_people]
    values = [value for read in tests for value in compared_values(read.expr, path) or ()]
    verdicts = all(
        vocabulary.yes_or_no(str(value)) is not None or vocabulary.plain_verdict(str(value)) is not None
        for value in values
    )
    if not (people and values and verdicts) or len(tests) + len(people) < len(reads):
        return [_Variable(reading, routes, path, reads)]
    reading.reused.add(path)
    return [_Variable(reading, routes, path, uses) for uses in (tests, people)]


def _mark_returned_to(sketch: Sketch, routes: Routes) -> None:
    """A first task that gives no verdict, and to which a refusal returns, fills in whatever its name is."""
    for link in sketch.links:
        said = branches.verdict_of_condition(link.condition), branches.verdict_of_label(routes, link)
        if False not in said:
            continue
        for task in filter(is_task, routes.until(link.target, is_task)):
            first = routes.trace(task.id, is_task).bare and task in routes.before(link.source)
            if task.plain and first and not task.verdicts and not vocabulary.is_deciding(task.title):
                task.fills_in = True


def _let_correct(reading: Reading, routes: Routes, task: Step, facts: list[str]) -> None:
    """A fill-in step that something still follows may write every field of the request itself."""
    followers = routes.walk([task.id], lambda _: True)[1:]
    if facts and any(is_task(step) or step.shape in (CHOICE, INCLUSIVE) for step in followers):
        for name in facts:
            if not task.writes(name):
                task.let_write(name, "required" if name in reading.sketch.required else "write")
        reading.sketch.report.changed(task.id, msg("convert.may_correct", fields=facts))


class _Variable:
    def __init__(self, reading: Reading, routes: Routes, path: tree.Path, reads: list[Read]) -> None:
        self.reading, self.sketch, self.routes = reading, reading.sketch, routes
        self.path, self.name, self.reads = path, path[0], reads
        self.readers = list(dict.fromkeys(read.step for read in reads))
        self.links = [read.link for read in reads if read.link]
        tests = [compared_values(read.expr, path) for read in reads if read.link]
        self.selects = bool(tests) and None not in tests
        """Whether gateways only test which of a few values it has."""
        self.says_verdict = self.selects and self._says_verdict([value for test in tests for value in test or ()])
        self.is_fact = False
        """Whether it is part of the request, which the starter provides."""

    def assign(self, variables: list["_Variable"]) -> None:
        declared = [step for step in self.sketch.steps.values() if step.writes(self.name)]
        tasks = self._nearest_tasks()
        if self.links and self.path in self.reading.reused:
            self._give_verdict(tasks, variables)
        elif self.name in self.reading.start_fields and not (self.says_verdict and tasks):
            self.is_fact = True
        elif declared:
            self._give_to_declared(declared, tasks)
        elif self.name in self.reading.start_fields or any(name == self.name for _, name in self.sketch.lost_writes):
            self._ask(tasks)
        elif self.says_verdict or (tasks and self._steers_like_verdict()):
            self._give_verdict(tasks, variables)
        elif self._may_be_set_on_the_way(tasks):
            self._ask(tasks)
        else:
            self._leave_to_starter()

    def _says_verdict(self, values: list[object]) -> bool:
        named = vocabulary.verdict_of_name(self.path[-1]) is not None
        return named or any(branches.verdict_of_value(self.path, value) is not None for value in values)

    def _steers_like_verdict(self) -> bool:
        if not self.selects or vocabulary.describes_request(self.path[-1]):
            return False
        labelled = any(branches.verdict_of_label(self.routes, link) is not None for link in self.links)
        return labelled or vocabulary.names_decision(self.path[-1])

    def _may_be_set_on_the_way(self, tasks: list[Step]) -> bool:
        """Whether a step before the test may be what sets it, so that leaving it to the starter would be a guess."""
        if not self.links or vocabulary.describes_request(self.path[-1]):
            return False
        exits = [link for reader in self.readers for link in self.routes.leaving[reader.id]]
        refuses = any(branches.verdict_of_destination(self.routes, link) is False for link in exits)
        by_approver = any(not task.fills_in or self.selects for task in tasks) and (self.selects or refuses)
        return by_approver or bool(self._nearest_workers())

    def _nearest_tasks(self) -> list[Step]:
        """The tasks that come last before the tests; none if a test can be reached before any task."""
        traces = [self.routes.trace(reader.id, is_task) for reader in self.readers]
        tasks = list(dict.fromkeys(task for trace in traces for task in trace.sources))
        return [] if any(trace.bare for trace in traces) else tasks

    def _nearest_workers(self) -> list[Step]:
        traces = [self.routes.trace(each.id, lambda step: is_task(step) or step.shape == WORK) for each in self.readers]
        return list(dict.fromkeys(step for trace in traces for step in trace.sources if step.shape == WORK))

    def _earlier_steps(self) -> list[Step]:
        found = [step for reader in self.readers for step in self.routes.before(reader.id)]
        found += [step for reader in self.readers for step in self.routes.trace(reader.id, is_task).sources]
        return [step for step in dict.fromkeys(found) if is_task(step) or step.shape == WORK]

    def _give_to_declared(self, declared: list[Step], tasks: list[Step]) -> None:
        verdict = self.says_verdict or self._steers_like_verdict()
        if verdict and all(map(is_task, declared)):
            # A task that stands right before a test gives the verdict too, whether or not its form is in the file.
            targets = {reader.id for reader in self.readers}
            declared += [task for task in tasks if any(link.target in targets for link in self.routes.leaving[task.id])]
        traces = [self.routes.trace(reader.id, lambda step: step in declared) for reader in self.readers]
        by_people = all(map(is_task, declared))
        like_fact = vocabulary.describes_request(self.path[-1]) or not self.selects
        if verdict or not (any(trace.bare for trace in traces) or (by_people and like_fact)):
            self._give(list(dict.fromkeys(declared)))
        else:
            self.is_fact = all(step.fills_in for step in declared) or any(trace.bare for trace in traces)

    def _give_verdict(self, tasks: list[Step], variables: list["_Variable"]) -> None:
        earlier = [step for step in self._earlier_steps() if is_task(step)]
        words = vocabulary.owner_words(self.path[-1])
        named = [task for task in earlier if words and words <= set(self._words_of(task))]
        rivals = [each for each in variables if each.says_verdict and set(each.readers) & set(self.readers)]
        if len(named) == 1 and (len(rivals) > 1 or len(self.readers) == 1):
            self._give(named)
        elif tasks and len(rivals) <= 1 and not any(map(self._follows_approver, tasks)):
            self._give(tasks)
        elif not earlier and len(workers := self._nearest_workers()) == 1:
            self._give(workers)
        else:
            self._ask(tasks)

    def _words_of(self, task: Step) -> list[str]:
        return vocabulary.spaced(" ".join([task.id, task.title or "", *rules_of(task)])).split()

    def _follows_approver(self, task: Step) -> bool:
        """Whether a task that looks like no approval stands between an approver and the test."""
        earlier = [self.routes.steps[link.source] for link in self.routes.entering[task.id]]
        approvers = [step for step in earlier if is_task(step) and not step.fills_in]
        if vocabulary.is_deciding(task.title) or not approvers:
            return False
        return (
            task.fills_in
            or vocabulary.is_clerical(task.title)
            or any(vocabulary.is_deciding(s.title) for s in approvers)
        )

    def _ask(self, tasks: list[Step]) -> None:
        title_of = self.sketch.report.title_of
        steps = {f"step:{step.id}": step for step in self._earlier_steps()}
        choices: dict[str, Message] = {}
        if len(tasks) > 1:
            choices["tasks"] = msg("convert.choice_each_task", steps=[title_of(task.id) for task in tasks])
        for value, step in steps.items():
            choices[value] = msg(
                "convert.choice_task" if is_task(step) else "convert.choice_worker", step=title_of(step.id)
            )
        choices |= {"starter": msg("convert.choice_starter_sets"), "program": msg("convert.choice_program_sets")}
        dotted = ".".join(self.path)
        question = msg("convert.ask_source", field=dotted)
        answer = self.sketch.questions.choose(f"source:{dotted}", self.readers[0].id, question, choices)
        if answer == "program":
            self.sketch.protect(self.name)
        elif answer == "starter":
            self._leave_to_starter()
        elif answer is not None:
            self._give(tasks if answer == "tasks" else [steps[answer]])

    def _give(self, writers: list[Step]) -> None:
        """Only these steps set it. A task's choice among a few values may yet become its approval or rejection."""
        self.reading.start_fields.pop(self.name, None)
        self.reading.decisions.append(self.path)
        for step in writers:
            if is_task(step) and self.selects:
                step.verdicts.add(self.path)
                continue
            self.sketch.protect(self.name)
            if is_task(step):
                step.let_write(self.name, "required")
                self.sketch.report.changed(step.id, msg("convert.may_write", field=self.name))
            elif self.name not in step.outputs:
                step.outputs.append(self.name)

    def _leave_to_starter(self) -> None:
        """A task whose form is not in the file may have had it on that form."""
        if vocabulary.names_starter(self.name):
            return
        self.is_fact = True
        picks_next = "next" in vocabulary.spaced(self.name).split()

        def may_set(step: Step) -> bool:
            return is_task(step) and (picks_next or step.id in self.reading.outside_forms)

        for reader in [each for each in self.readers if each.shape != SUBPROCESS]:
            earlier = self.routes.before(reader.id)
            for task in self.routes.trace(reader.id, may_set).sources:
                if task in earlier and not task.fills_in:
                    task.let_write(self.name)
                    self.sketch.report.changed(task.id, msg("convert.may_write", field=self.name))
