"""The shipped templates, as plain JSON."""

from copy import deepcopy

from signoff_core.projects import templates

PROJECT = templates.everything("en")


def specification_of(name):
    return deepcopy(PROJECT.processes[name].specification)
