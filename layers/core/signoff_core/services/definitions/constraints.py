"""The specification's JSON Schema, rules and limits, read from the models that enforce them."""

from typing import Any

import msgspec

from signoff_core.model import exact, limits
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.specification import Specification
from signoff_core.ports.runtime import Config
from signoff_core.process.nodes import SHAPES, Data, EdgeData
from signoff_core.process.rules import FORMS, HIGHEST_LEVEL, Rule
from signoff_core.process.spans import Span
from signoff_core.services.definitions import drafts
from signoff_core.services.definitions.grants import SUBJECTS
from signoff_core.services.resources import library
from signoff_core.wire.definitions import Constraints, RuleForm
from signoff_core.wire.grants import MOST_GRANTS

_CELL_ID = {"type": ["string", "integer"], "minLength": 1, "maxLength": limits.ID_CHARACTERS}
_END = {"anyOf": [_CELL_ID, {"type": "object", "required": ["cell"], "properties": {"cell": _CELL_ID}}]}


def describe(config: Config) -> Constraints:
    shapes, edge = {shape: _data_schema(kind) for shape, kind in SHAPES.items()}, _data_schema(EdgeData)
    specification = {"$schema": "https://json-schema.org/draft/2020-12/schema", **_schema(Specification)}
    specification["properties"]["body"]["properties"]["graph"] = _graph_schema(shapes, edge)
    rules = [
        RuleForm(strategy, form.example, form.ids, form.level, form.by_position, strategy in SUBJECTS)
        for strategy, form in FORMS.items()
    ]
    stated = {name.lower(): value for name, value in vars(limits).items() if name.isupper()} | {
        "definitions": config.max_definitions,
        "versions": config.max_versions,
        "rule_level": HIGHEST_LEVEL,
        "grants": MOST_GRANTS,
        "form_bytes": library.FORM_BYTES,
        "frozen_forms_bytes": drafts.FORMS_BYTES,
    }
    return Constraints(specification, shapes, edge, rules, stated)


def _graph_schema(shapes: dict[str, JsonObject], edge_data: JsonObject) -> JsonObject:
    node = {
        "type": "object",
        "required": ["id", "shape"],
        "properties": {"id": _CELL_ID, "shape": {"enum": list(shapes)}},
        "allOf": [
            {"if": {"properties": {"shape": {"const": shape}}}, "then": {"properties": {"data": data}}}
            for shape, data in shapes.items()
        ],
    }
    edge = {
        "type": "object",
        "required": ["id", "source", "target"],
        "properties": {"id": _CELL_ID, "source": _END, "target": _END, "data": edge_data},
    }
    lists = {"nodes": node, "edges": edge, "cells": {"anyOf": [node, edge]}}
    properties = {name: {"type": "array", "items": item} for name, item in lists.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _data_schema(kind: type[Data]) -> JsonObject:
    """In `data`, null means absent whatever the key, and notes are free."""
    schema = _schema(kind)
    properties = {key: _nullable(part) for key, part in schema["properties"].items()}
    return {
        "type": ["object", "null"],
        "properties": {"title": {}, "description": {}, **properties},
        "patternProperties": {"^x-": {}},
        "additionalProperties": {"type": "null"},
    }


def _nullable(schema: JsonObject) -> JsonObject:
    if {"type": "null"} in schema.get("anyOf", ()):
        return schema
    default = {"default": schema.pop("default")} if "default" in schema else {}
    return {"anyOf": [schema, {"type": "null"}], **default}


def _schema(kind: type) -> JsonObject:
    generated = exact.to_json(msgspec.json.schema(kind, schema_hook=_own_type))
    schema: JsonObject = _inlined(generated, generated.pop("$defs"))
    return schema


def _own_type(kind: Any) -> JsonObject:
    if kind is Rule:
        return {"type": "string", "pattern": rf"^\s*({'|'.join(FORMS)})(:|\s*$)"}
    if kind is Span:
        return {"type": ["number", "string"], "maxLength": limits.CONDITION_CHARACTERS}
    return {"type": ["string", "object", "boolean"], "maxLength": limits.CONDITION_CHARACTERS}


def _inlined(schema: Json, named: JsonObject) -> Json:
    """With no references left, so that any part can be used on its own, and with decimals as numbers."""
    if isinstance(schema, list):
        return [_inlined(part, named) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("format") == "decimal":
        return {"type": "number"}
    target = named[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return {key: _inlined(part, named) for key, part in {**target, **schema}.items() if key != "$ref"}
