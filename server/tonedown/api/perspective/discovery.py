"""The discovery document, from which Google's client libraries build their methods."""

from functools import cache
from typing import Any

from pydantic.json_schema import models_json_schema

from tonedown.api.perspective import messages

NAME = "commentanalyzer"
VERSION = "v1alpha1"

_METHODS: dict[str, tuple[type[messages.Message], type[messages.Message]]] = {
    "analyze": (messages.AnalyzeCommentRequest, messages.AnalyzeCommentResponse),
    "suggestscore": (messages.SuggestCommentScoreRequest, messages.SuggestCommentScoreResponse),
}


def document(root_url: str) -> dict[str, Any]:
    methods = {
        name: {
            "id": f"{NAME}.comments.{name}",
            "path": f"{VERSION}/comments:{name}",
            "httpMethod": "POST",
            "parameters": {},
            "parameterOrder": [],
            "request": {"$ref": request.__name__},
            "response": {"$ref": response.__name__},
        }
        for name, (request, response) in _METHODS.items()
    }
    query = {"type": "string", "location": "query"}
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"{NAME}:{VERSION}",
        "name": NAME,
        "version": VERSION,
        "title": "Tonedown's Perspective-compatible API",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "basePath": "",
        "parameters": {"key": query, "alt": {**query, "default": "json", "enum": ["json"]}},
        "resources": {"comments": {"methods": methods}},
        "schemas": _schemas(),
    }


@cache
def _schemas() -> dict[str, Any]:
    models = [model for pair in _METHODS.values() for model in pair]
    _, shared = models_json_schema([(m, "validation") for m in models], ref_template="{model}")
    return {name: {"id": name, **_in_dialect(schema)} for name, schema in shared["$defs"].items()}


def _in_dialect(schema: dict[str, Any] | bool) -> dict[str, Any]:
    """A JSON Schema in the older, smaller form that discovery documents use."""
    if isinstance(schema, bool):
        return {"type": "any"}
    if "anyOf" in schema:  # An optional field, whose other choice is null.
        return _in_dialect(schema["anyOf"][0])
    kept: dict[str, Any] = {key: schema[key] for key in ("type", "$ref", "enum") if key in schema}
    for key in ("items", "additionalProperties"):
        if key in schema:
            kept[key] = _in_dialect(schema[key])
    if "properties" in schema:
        kept["properties"] = {name: _in_dialect(s) for name, s in schema["properties"].items()}
    return kept
