"""Makes a package that is imported under another key independent of the definition that keeps the original key."""

from copy import deepcopy
from itertools import count

from signoff_core.model import limits
from signoff_core.services.definitions import drafts
from signoff_core.services.definitions.repository import Draft
from signoff_core.services.resources.repository import FORMS
from signoff_core.store.session import Session

_TITLE_CHARACTERS = 256


def title_for(packaged_title: str, new_key: str) -> str:
    suffix = f" ({new_key})"
    return packaged_title[: _TITLE_CHARACTERS - len(suffix)] + suffix


def with_own_forms(session: Session, draft: Draft, old_key: str, new_key: str) -> Draft:
    """Give each packaged form a name that no stored form has, so that publishing the draft replaces none."""
    names: dict[str, str] = {}
    for name in draft.forms:
        stem = new_key if name == old_key else f"{new_key}-{name}"
        suffixes = ("" if number == 1 else f"-{number}" for number in count(1))
        candidates = (stem[: limits.ID_CHARACTERS - len(suffix)] + suffix for suffix in suffixes)
        taken = {*draft.forms, *names.values()}
        names[name] = next(each for each in candidates if each not in taken and FORMS.get(session, each) is None)
    document = deepcopy(draft.document)
    for holder, key in drafts.form_references(document):
        holder[key] = names.get(holder[key], holder[key])
    return Draft(document, {names[name]: schema for name, schema in draft.forms.items()})
