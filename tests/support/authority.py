"""Two invariants of every history, worked out without the engine's gate."""

from signoff_core.engine.history import fold
from signoff_core.engine.state import Instance, State


def ineligible_votes(entries, eligible):
    """Return the votes of people who were neither in `eligible[node]` nor let in by a manager for that visit."""
    visit_of, overrides, found = {}, set(), []
    for event in (event for entry in entries for event in entry.events):
        match event.type:
            case "task.created":
                visit_of[event.task] = event.visit
            case "eligibility.overridden":
                overrides.add((event.visit, event.user))
            case "task.recalled":
                recalled = event.visit
            case "votes.kept":
                overrides |= {(event.visit, user) for visit, user in overrides if visit == recalled}
            case "task.approved" | "task.rejected" | "task.skipped" if event.node_id in eligible:
                visit = event.visit if event.type == "task.skipped" else visit_of[event.task]
                if event.assignee not in eligible[event.node_id] and (visit, event.assignee) not in overrides:
                    found.append(event)
    return found


def outdated_approvals(entries, submitted, material=None):
    """Return the approvals that still stood after someone else changed a value that they had seen.

    The steps must hide no field. `material` is the stated list, if there is one.
    """
    request = Instance(State(entries[0].events[0].header, entries[0].at), submitted)
    state, seen, changed, found = request.state, {}, {}, []
    for entry in entries:
        for event in entry.events:
            before = request.data
            key = _is_approval(event) and (event.node_id, event.assignee, state.tasks[event.task].visit)
            fold(request, event, entry.at)
            if key:
                # What a step filled before the request went back past it counts as empty.
                filled = (name for name, value in request.data.items() if value not in (None, "", [], {}))
                fields = {name for name in filled if name not in state.fills or not state.fills[name].undone}
                seen[key] = fields if material is None else fields & set(material)
                changed = {each: change for each, change in changed.items() if each[:2] != key[:2]}
            elif event.type == "data.changed":
                names = {name for name in before if before[name] != request.data.get(name)}
                changed |= {key: event for key, fields in seen.items() if key[1] != event.actor and fields & names}
                # Whoever empties a field has last seen it empty, and filling an empty field voids nothing.
                emptied = {name for name in names if request.data.get(name) in (None, "", [], {}) and material is None}
                seen = {key: fields - emptied if key[1] == event.actor else fields for key, fields in seen.items()}
        # A recall moves the other votes to a later visit. An earlier visit to the same step has approvals of its own.
        latest = {(visit.node, user): visit.id for visit in state.visits for user in state.approvers_at(visit)}
        standing = {key for key in seen if latest.get(key[:2], 0) >= key[2]}
        # A signer who rejected is listed among the signers too, so only those who approved are in `seen`.
        seen = {key: fields for key, fields in seen.items() if key in standing}
        changed = {key: event for key, event in changed.items() if key in standing}
        if state.status in ("running", "approved") and not state.moving:
            found += changed.items()
    return found


def _is_approval(event):
    if event.type == "task.approved":
        return not event.follows_signer
    return event.type == "task.approval_pending" or (event.type == "task.signers_added" and event.position == "after")
