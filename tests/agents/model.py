"""A model on loopback that asks for one tool call, and keeps what the client says came of it.

It speaks the Anthropic Messages, OpenAI Responses and Gemini APIs, as far as the three CLIs need.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from objects_in(item)


def anthropic(call):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": "toolu_1", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["arguments"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "test", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        item = call | {"type": "function_call", "call_id": "call_1", "arguments": json.dumps(call["arguments"])}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def gemini(call):
    part = {"functionCall": {"name": call["name"], "args": call["arguments"]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        dialect = anthropic if "/messages" in self.path else openai if "/responses" in self.path else gemini
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in dialect(self.server.next_call(request)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script(None, None)
        threading.Thread(target=self.serve_forever).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def script(self, tool, arguments):
        """`tool` is how the name of a tool that the client offers ends."""
        self.tool, self.arguments, self.offered, self.result = tool, arguments, [], None

    def next_call(self, request):
        for each in objects_in({key: value for key, value in request.items() if key != "tools"}):
            if each.get("type") in ("tool_result", "function_call_output") or "functionResponse" in each:
                self.result = json.dumps(each)
                return None
        for group in request.get("tools", []):
            for tool in group.get("functionDeclarations") or group.get("tools") or [group]:
                self.offered.append(tool.get("name", ""))
                if self.offered[-1].endswith(self.tool):
                    space = {"namespace": group["name"]} if group.get("type") == "namespace" else {}
                    return {"name": tool["name"], "arguments": self.arguments} | space
        return None
