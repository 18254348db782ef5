"""What would break a program that was written against an earlier surface."""

_AT_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_AT_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")


def breaks(old, new):
    return [*_calls(old["calls"], new["calls"]), *_Documents(old["openapi"], new["openapi"]).breaks()]


def _calls(old, new):
    for name, passed in old.items():
        if name not in new:
            yield f"{name}: removed"
            continue
        yield from (f"{name} {each}: removed" for each in passed if each not in new[name])
        yield from (f"{name} {each}: now required" for each in new[name] if new[name][each] and not passed.get(each))


class _Documents:
    """A request may only accept more, and a reply may only promise more. A reply may gain enum values."""

    def __init__(self, old, new):
        self.old, self.new, self.compared = old, new, set()

    def breaks(self):
        for path, methods in self.old["paths"].items():
            for method, old in methods.items():
                where, new = f"{method.upper()} {path}", self.new["paths"].get(path, {}).get(method)
                if new is None or new["operationId"] != old["operationId"]:
                    yield f"{where}: removed"
                else:
                    yield from self._request(where, old, new)
                    for status, reply in old["responses"].items():
                        yield from self._content(f"{where} {status}", reply, new["responses"].get(status, {}), False)

    def _request(self, where, old, new):
        if old.get("security") == [] and new.get("security") != []:
            yield f"{where}: now needs a token"
        yield from self._schema(f"{where} parameters", _as_object(old), _as_object(new), True)
        before, after = old.get("requestBody", {}), new.get("requestBody", {})
        if after.get("required") and not before.get("required"):
            yield f"{where} body: now required"
        yield from self._content(f"{where} body", before, after, True)

    def _content(self, where, old, new, sent):
        for media_type, before in old.get("content", {}).items():
            if (after := new.get("content", {}).get(media_type)) is None:
                yield f"{where} {media_type}: removed"
            else:
                yield from self._schema(where, before.get("schema", {}), after.get("schema", {}), sent)

    def _schema(self, where, old, new, sent):
        """`sent` is true of what the caller sends."""
        # A type can hold itself, directly or through a tagged union.
        if all("$ref" in side or "discriminator" in side for side in (old, new)):
            if (pair := (*(side.get("$ref") or str(side) for side in (old, new)), sent)) in self.compared:
                return
            self.compared.add(pair)
        before, after = _choices(self.old, old), _choices(self.new, new)
        narrow, wide = (before, after) if sent else (after, before)
        if any(_counterpart(kind, wide) is None for kind in narrow):
            yield f"{where}: changed type"
        for kind, choice in before.items():
            if (other := _counterpart(kind, after)) is not None:
                yield from _values(where, choice, other, sent)
                yield from self._parts(where, choice, other, sent)

    def _parts(self, where, old, new, sent):
        for name, before in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self._schema(f"{where}.{name}", before, new["properties"][name], sent)
            elif new:
                yield f"{where}.{name}: removed"
        before, after = set(old.get("required", ())), set(new.get("required", ()))
        for name in sorted(after - before if sent else before - after):
            yield f"{where}.{name}: now {'required' if sent else 'optional'}"
        for key in ("items", "additionalProperties"):
            before, after = old.get(key, True), new.get(key, True)
            if sent and after is False and before is not False:
                yield f"{where}: narrowed by {key}"
            elif isinstance(before, dict) or isinstance(after, dict):
                parts = (part if isinstance(part, dict) else {} for part in (before, after))
                yield from self._schema(f"{where}[]", *parts, sent)


def _as_object(operation):
    named = {f"{each['name']} in {each['in']}": each for each in operation["parameters"]}
    return {
        "type": "object",
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each["required"]],
    }


def _choices(document, schema):
    """A union's members, by their type and, among tagged objects, their tag."""
    if "$ref" in schema:
        return _choices(document, document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if members := schema.get("anyOf") or schema.get("oneOf"):
        found = [pair for member in members for pair in _choices(document, member).items()]
        tag = schema.get("discriminator", {}).get("propertyName")
        return {f"{kind} {each['properties'][tag]['enum']}" if tag else kind: each for kind, each in found}
    if "const" in schema:
        schema = {**schema, "enum": [schema["const"]]}
    listed = [{str: "string", int: "integer"}.get(type(value), "null") for value in schema.get("enum", ())]
    kinds = schema.get("type") or listed or "any"
    return dict.fromkeys([kinds] if isinstance(kinds, str) else kinds, schema)


def _counterpart(kind, choices):
    return choices.get(kind, choices.get("number" if kind == "integer" else kind, choices.get("any")))


def _values(where, old, new, sent):
    if "enum" in old and "enum" in new:
        yield from (f"{where}: the value {value!r} was removed" for value in old["enum"] if value not in new["enum"])
    if not sent:
        if "format" in old and old["format"] != new.get("format"):
            yield f"{where}: changed type"
        return
    narrowed = [key for key in ("enum", *_AT_MOST, *_AT_LEAST) if key in new and key not in old]
    narrowed += [key for key in _AT_MOST if key in old and new.get(key, old[key]) < old[key]]
    narrowed += [key for key in _AT_LEAST if key in old and new.get(key, old[key]) > old[key]]
    narrowed += [key for key in ("pattern", "format") if key in new and new[key] != old.get(key)]
    yield from (f"{where}: narrowed by {key}" for key in narrowed)
    if "default" in old and new.get("default") != old["default"]:
        yield f"{where}: changed default"
