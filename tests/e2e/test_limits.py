"""No text or list that a tool takes is without a limit."""

import resource

from harness.strain import Footprint

SMALL = {"string": "a", "integer": 1, "number": 1, "array": ["a"]}
# Values that the parser takes, where the type alone does not say.
FITTING = {"pids": [1], "actions": [{"action": "press_key", "keys": "a"}]}


def fitting(name, schema):
    return FITTING.get(name) or schema.get("enum", [SMALL.get(str(schema.get("type")), "a")])[0]


def too_much(name, schema):
    long = "a" * 1_100_000
    if schema.get("type") == "array":
        return [FITTING.get(name, ["a"]) * 10_000, [long]]
    return [long] if "string" in schema.get("type", ()) else []


def test_what_is_too_large_is_refused_in_few_words_and_with_no_card(start_daemon, connect):
    # With no display, whatever got as far as a card fails as no_display.
    daemon = start_daemon(env={"DISPLAY": ""})
    agent = connect(daemon)
    resource.prlimit(daemon.pid, resource.RLIMIT_CPU, (20, 20))
    before, tried, taken = Footprint.of(daemon.pid), 0, []
    for tool in agent.tools():
        properties = tool["inputSchema"].get("properties", {})
        required = {name: fitting(name, properties[name]) for name in tool["inputSchema"].get("required", [])}
        for name, schema in properties.items():
            for value in too_much(name, schema):
                reply = agent.call(tool["name"], **required | {name: value})
                tried += 1
                if reply.error != "invalid_params" or name.rstrip("s") not in reply.text or len(reply.text) > 1000:
                    taken.append((tool["name"], name, len(reply.text), reply.text[:100]))
    assert taken == [] and tried > 50
    assert Footprint.of(daemon.pid).megabytes < before.megabytes + 50
