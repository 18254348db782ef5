"""What the host needs to know of `template.yaml`: its functions, and the routes to them."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Any

import yaml

from signoff.host.assets import TEMPLATE

DEFAULT_ROUTE = "$default"


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    function: str

    @cached_property
    def key(self) -> str:
        return self.path if self.path == DEFAULT_ROUTE else f"{self.method} {self.path}"


class _Loader(yaml.CSafeLoader):
    pass


def _intrinsic(loader: _Loader, name: str, node: yaml.Node) -> dict[str, Any]:
    key = name if name in {"Ref", "Condition"} else f"Fn::{name}"
    if isinstance(node, yaml.SequenceNode):
        return {key: loader.construct_sequence(node, deep=True)}
    if isinstance(node, yaml.MappingNode):
        return {key: loader.construct_mapping(node, deep=True)}
    return {key: node.value.split(".", 1) if name == "GetAtt" else node.value}


_Loader.add_multi_constructor("!", _intrinsic)


@cache
def template() -> dict[str, Any]:
    """The whole document, with `!Ref` and its kin in their long form."""
    document: dict[str, Any] = yaml.load(TEMPLATE.read_text(encoding="utf-8"), _Loader)
    return document


def functions() -> dict[str, str]:
    """The logical id of each function, by the name of its folder."""
    return {
        PurePosixPath(resource["Properties"]["CodeUri"]).name: logical_id
        for logical_id, resource in template()["Resources"].items()
        if resource["Type"] == "AWS::Serverless::Function"
    }


def routes() -> list[Route]:
    return [
        Route(event["Properties"]["Method"], event["Properties"]["Path"], name)
        for name, logical_id in functions().items()
        for event in template()["Resources"][logical_id]["Properties"].get("Events", {}).values()
        if event["Type"] == "HttpApi"
    ]


def route_for(method: str, path: str) -> tuple[Route, dict[str, str]]:
    """The route that API Gateway would choose, and its path parameters."""
    for pattern, route in _routes_below(method, "/".join(path.split("/", 3)[:3])):
        if found := pattern.fullmatch(path):
            return route, found.groupdict()
    raise LookupError(f"The template has no {DEFAULT_ROUTE} route")


@lru_cache(maxsize=256)
def _routes_below(method: str, start: str) -> list[tuple[re.Pattern[str], Route]]:
    """Leave out the routes that cannot match a path with this start, such as /v1/tasks."""
    fixed = {route: route.path.partition("{")[0].removeprefix(DEFAULT_ROUTE) for _, route in _most_specific_first()}
    return [
        (pattern, route)
        for pattern, route in _most_specific_first()
        if route.method in {"ANY", method} and start.startswith(fixed[route][: len(start)])
    ]


@cache
def _most_specific_first() -> list[tuple[re.Pattern[str], Route]]:
    def vagueness(route: Route) -> tuple[bool, bool, int]:
        return route.path == DEFAULT_ROUTE, route.path.endswith("+}"), -route.path.count("/")

    return [(_pattern(route.path), route) for route in sorted(routes(), key=vagueness)]


def _pattern(path: str) -> re.Pattern[str]:
    if path == DEFAULT_ROUTE:
        return re.compile(".*", re.DOTALL)
    greedy = re.sub(r"\{(\w+)\+\}", r"(?P<\1>.+)", path)
    return re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", greedy), re.DOTALL)
