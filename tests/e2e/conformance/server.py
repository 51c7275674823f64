"""The tools that the suite calls by name, as a server to put behind the gate."""

import json
import sys

TEXT = {"type": "text", "text": "This is a simple text response for testing."}
IMAGE = {"type": "image", "mimeType": "image/gif", "data": "R0lGODlhAQABAAAAACw="}
AUDIO = {"type": "audio", "mimeType": "audio/wav", "data": "UklGRgQAAABXQVZF"}
RESOURCE = {"type": "resource", "resource": {"uri": "test://resource", "mimeType": "text/plain", "text": "Embedded"}}
CONTENT = {
    "test_simple_text": [TEXT],
    "test_image_content": [IMAGE],
    "test_audio_content": [AUDIO],
    "test_embedded_resource": [RESOURCE],
    "test_multiple_content_types": [TEXT, IMAGE, RESOURCE],
    "test_error_handling": [TEXT],
    "test_tool_with_progress": [TEXT],
    "test_trigger_tool_change": [TEXT],
    "test_logging_tool": [TEXT],
    "test_streaming_elicitation": [TEXT],
}
SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {"address": {"$anchor": "addressDef", "type": "object", "properties": {"city": {"type": "string"}}}},
    "properties": {"address": {"$ref": "#/$defs/address"}, "phone": {"type": "string"}, "email": {"type": "string"}},
    "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
    "if": {"required": ["address"]},
    "then": {"required": ["phone"]},
    "else": {"required": ["email"]},
    "additionalProperties": False,
}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def serve():
    schemas = dict.fromkeys(CONTENT, {"type": "object"}) | {"json_schema_2020_12_tool": SCHEMA}
    for request in map(json.loads, sys.stdin):
        name = request["params"].get("name")
        if name == "test_tool_with_progress":
            for done in (0, 50, 100):
                step = {"progressToken": request["params"]["_meta"]["progressToken"], "progress": done, "total": 100}
                send(method="notifications/progress", params=step)
        if name == "test_trigger_tool_change":
            schemas[f"added{len(schemas)}"] = {"type": "object"}
            send(method="notifications/tools/list_changed")
        if name == "test_logging_tool":
            send(method="notifications/message", params={"level": "info", "data": "Not asked for"})
        results = {
            "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {"listChanged": True}}},
            "tools/list": {"tools": [{"name": n, "description": n, "inputSchema": s} for n, s in schemas.items()]},
            "tools/call": {"content": CONTENT.get(name), "isError": name == "test_error_handling"},
        }
        if "id" in request:
            send(id=request["id"], result=results.get(request["method"], {}))


if __name__ == "__main__":
    serve()
