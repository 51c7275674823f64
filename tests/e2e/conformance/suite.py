"""The official conformance suite against /mcp. scripts/conformance runs this; pytest does not find it by itself."""

import json
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

from harness.daemon import REPOSITORY
from harness.servers import EVERYTHING, NODE, table, wait_for_servers
from server import CONTENT

HERE = Path(__file__).parent
SUITE = [NODE, REPOSITORY / "build/conformance/node_modules/.bin/conformance"]
REVISIONS = ("2025-06-18", "2025-11-25", "2026-07-28")

# Scenarios, and single checks of scenarios that otherwise apply.
DOES_NOT_APPLY = {
    "deskgate serves tools only, and declares nothing else": [
        "resources-*", "sep-2164-resource-not-found", "prompts-*", "completion-complete", "logging-set-level",
        "tools-call-with-logging", "sep-2549-prompts-*", "sep-2549-resources-*",
    ],
    "It implements no extension": ["tasks-*", "sep-2640-skills-*"],
    "A server behind the gate may not question the model or the user": [
        "tools-call-sampling", "tools-call-elicitation", "elicitation-*", "input-required-result-*",
    ],
    "No tool needs a capability of the client": [
        "sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400",
    ],
    "Its streams are not resumable, which is optional": ["server-sse-polling"],
    "No tool that it lists has x-mcp-header": ["http-custom-header-server-validation"],
}


def reason_against(name):
    return next((why for why, names in DOES_NOT_APPLY.items() if any(fnmatch(name, each) for each in names)), None)


def scenarios():
    listed = subprocess.run([*SUITE, "list", "--server"], check=True, capture_output=True, text=True).stdout
    return [line.split()[1:] for line in listed.splitlines() if line.startswith("  - ")]


def test_every_scenario_that_applies(start_daemon, desktop, user, tmp_path):
    suite = table("suite", command=[sys.executable, str(HERE / "server.py")])
    daemon = start_daemon(suite + table("everything", command=EVERYTHING))
    user.answer("Accept")
    wait_for_servers(daemon)
    for tool in CONTENT:
        user.answering("Accept", daemon.ok, "rules", "set", f"suite__{tool}", "allow")
    adapter = desktop.spawn([NODE, HERE / "adapter.js", daemon.url, daemon.token("suite")], stdout=subprocess.PIPE)
    url = f"http://127.0.0.1:{int(adapter.stdout.readline())}/mcp"

    faults = []
    for name, revisions in scenarios():
        if why := reason_against(name):
            print(f"does not apply  {name}: {why}")
            continue
        for revision in (each for each in REVISIONS if each in revisions):
            output = tmp_path / f"{name}-{revision}"
            options = ["--url", url, "--scenario", name, "--spec-version", revision, "--output-dir", output]
            subprocess.run([*SUITE, "server", *options], capture_output=True)
            checks = json.loads(next(output.rglob("checks.json")).read_text())
            passed = sum(check["status"] == "SUCCESS" for check in checks)
            print(f"{passed:3} checks pass {name} {revision}")
            for check in (check for check in checks if check["status"] in ("FAILURE", "WARNING")):
                why = reason_against(check["id"])
                print(f"does not apply  {check['id']}: {why}" if why else f"FAILS  {check['id']}")
                faults += [] if why else [f"{name} {revision} {check['id']}: {check.get('errorMessage')}"]
            faults += [] if passed else [f"{name} {revision}: no check passed"]
    assert not faults, "\n".join(faults)
