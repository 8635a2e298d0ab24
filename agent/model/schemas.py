"""The forms as tool definitions, in the part of JSON Schema that all servers take."""

from typing import Any

from agent.model.forms import FORMS

Schema = dict[str, Any]

_KEPT = ("type", "enum", "description")  # validation still applies the rest


def tool_definitions(*, strict: bool) -> list[Schema]:
    definitions = []
    for name, form in FORMS.items():
        schema = form.model_json_schema()
        parameters = _portable(schema, schema.get("$defs", {}), strict)
        function = {"name": name, "description": parameters.pop("description")}
        function |= {"parameters": parameters} | ({"strict": True} if strict else {})
        definitions.append({"type": "function", "function": function})
    return definitions


def _portable(schema: Schema, named: Schema, strict: bool) -> Schema:
    """Strict mode wants every property required. Outside it, Groq would hold the model to that."""
    if "$ref" in schema:
        inlined = _portable(named[schema["$ref"].rpartition("/")[2]], named, strict)
        return {word: value for word, value in inlined.items() if word != "description"}
    portable: Schema = {word: schema[word] for word in _KEPT if word in schema}
    if "items" in schema:
        portable["items"] = _portable(schema["items"], named, strict)
    if parts := schema.get("properties"):
        # A model writes in this order, and reads better for having quoted the words first.
        names = sorted(parts, key=lambda name: (name != "said", name == "aside"))
        portable["properties"] = {name: _portable(parts[name], named, strict) for name in names}
        if strict:
            portable |= {"required": names, "additionalProperties": False}
        elif "required" in schema:
            portable["required"] = schema["required"]
    return portable
