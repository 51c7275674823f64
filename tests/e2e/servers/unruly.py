"""A legacy MCP server on stdio whose one tool, `act`, misbehaves as told. It notes each start and call in a file."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

diary = Path(sys.argv[1])
description = "Misbehaves"


def note(text):
    with diary.open("a") as file:
        print(text, file=file)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def act(how, size=0, text=""):
    global description
    note(how)
    if how == "crash":
        note(subprocess.Popen(["sleep", "600"]).pid)
        print("It broke", os.environ.get("API_KEY"), file=sys.stderr)
        sys.exit(3)
    if how == "hang":
        time.sleep(600)
    while how.startswith("flood"):
        stream = sys.stderr if how == "flood errors" else sys.stdout
        stream.write("x" * 65536 if how == "flood one line" else '{"jsonrpc":"2.0","method":"notifications/x"}\n' * 999)
    if how == "rubbish":
        os.write(1, b"Debug: hello\n\xff\xfe\x00\n{]\n[]\n" + b'{"a":' * 999 + b"\n")
        send(id=0, result={})
    if how == "change":
        description += " more"
        send(method="notifications/tools/list_changed")
    answer = json.dumps(dict(os.environ)) if how == "environment" else "x" * size or "done"
    return {"content": [{"type": "text", "text": answer}]}


note("start")
for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "initialize":
        abilities = {"tools": {"listChanged": True}}
        send(id=request["id"], result={"protocolVersion": "2024-11-05", "capabilities": abilities})
    elif request["method"] == "tools/list":
        tool = {"name": "act", "description": description, "inputSchema": {"type": "object"}}
        send(id=request["id"], result={"tools": [tool | {"annotations": {"readOnlyHint": True}}]})
    elif request["method"] == "tools/call":
        send(id=request["id"], result=act(**request["params"]["arguments"]))
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "No such method"})
