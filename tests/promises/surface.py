"""The names that other people's programs depend on."""

import inspect
from typing import Unpack, get_args, get_origin

import httpx
import typer

import signoff.client
from signoff.cli.main import app
from signoff.client import builder, errors, models, worker
from signoff_core.engine.events import ANNOUNCED_TYPES, AnyEvent
from tests.api.document import DOCUMENT


def today():
    return {"openapi": DOCUMENT, "calls": dict(_commands(typer.main.get_command(app))) | dict(_sdk()) | _events()}


def _commands(command, name="signoff"):
    """Each name with what may be passed to it, and whether that is required."""
    positional = [each for each in command.params if each.param_type_name == "argument"]
    passed = {f"argument {number}": each.required for number, each in enumerate(positional, 1)}
    for option in (each for each in command.params if each not in positional):
        passed |= dict.fromkeys([*option.opts, *option.secondary_opts], option.required)
    yield name, passed
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def _sdk():
    for module in (signoff.client, builder, errors, models, worker):
        for name in getattr(module, "__all__", None) or _offered(module):
            yield from _members(f"{module.__name__}.{name}", getattr(module, name))
    client = signoff.client.Client("http://127.0.0.1", "unused", transport=httpx.MockTransport(None))
    for name, resource in vars(client).items():
        if not name.startswith("_"):
            yield from _methods(f"client.{name}", type(resource))


def _offered(module):
    """Not what the module imports for its own use."""
    homes = (module.__name__, "signoff_core.wire", "signoff_core.model.specification")
    homes = homes if module is models else homes[:1]
    return [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and callable(value) and getattr(value, "__module__", "").startswith(homes)
    ]


def _members(name, value):
    if hasattr(value, "__struct_fields__"):
        # Replies are built by the SDK, so they may gain fields.
        yield name, dict.fromkeys(value.__struct_fields__, False)
    elif inspect.isclass(value):
        yield name, _parameters(value.__init__)
        yield from _methods(name, value)
    else:
        yield name, _parameters(value)


def _methods(name, kind):
    for method, function in inspect.getmembers(kind, inspect.isfunction):
        if not method.startswith("_"):
            yield f"{name}.{method}", _parameters(function)


def _parameters(function):
    listed = inspect.signature(function).parameters.values() if inspect.isfunction(function) else ()
    named = [each for each in listed if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    places = [each.name for each in named if each.kind is not each.KEYWORD_ONLY]
    required = {each.name: each.default is each.empty for each in named}
    for each in listed:
        if each.kind is each.VAR_KEYWORD and get_origin(each.annotation) is Unpack:
            required |= dict.fromkeys(get_args(each.annotation)[0].__optional_keys__, False)
    return required | {f"{name} as argument {place}": False for place, name in enumerate(places)}


def _events():
    history = [f"history event {kind.__struct_config__.tag}" for kind in get_args(AnyEvent)]
    return {name: {} for name in [*history, *(f"public event {kind}" for kind in sorted(ANNOUNCED_TYPES))]}
