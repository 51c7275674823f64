"""The client's own prompt, in place of the card."""

import pytest
from harness.clients import OFFICIAL, OfficialClient, ProtocolError

READ = "list_saved_keys"
YES = {"approval": {"action": "accept", "content": {"allow": True}}}


@pytest.fixture
def token(daemon, user):
    """Of a caller that is trusted to ask, with a read that asks."""
    token = daemon.token("agent")
    daemon.ok("rules", "set", READ, "ask")
    user.answering("Accept", daemon.ok, "token", "--trust", "agent")
    return token


def test_a_trusted_client_asks_for_one_call_at_a_time(daemon, user, token):
    answers = [("accept", True, None), ("accept", False, "denied"), ("cancel", True, "denied")]
    for way in OFFICIAL:
        with OfficialClient(daemon, *way, token, prompts=True) as client:
            for action, allow, error in answers:
                call = client.start(READ)
                question = client.question()
                assert "saved keys" in question["params"]["message"] and not user.sees_card()
                client.answer(question, action, allow)
                assert call.result().error == error, way


@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_the_card_asks_wherever_the_client_may_not(daemon, user, connect, token, era):
    def goes_to_the_card(token, tool, /, **arguments):
        client = connect(daemon, token, era=era, prompts=True)
        call = client.request("tools/call", name=tool, arguments=arguments, inputResponses=YES)
        user.read()
        call.cancel()
        user.wait_for_no_card()
        return client.questions.empty() and not call.done()

    assert goes_to_the_card(daemon.token("untrusted"), READ)
    assert goes_to_the_card(None, READ)
    assert goes_to_the_card("", READ)
    assert goes_to_the_card(token, "run_command", command="true")
    assert goes_to_the_card(token, "request_rule", tool=READ, rule="allow", reason="Please")
    daemon.ok("rules", "set", READ, "password")
    assert goes_to_the_card(token, READ)
    assert not [record for record in daemon.audit() if record["tool"] == READ and record["outcome"] == "ok"]


def test_an_answer_counts_once_for_its_own_session_while_the_trust_lasts(daemon, user, connect, token):
    client, other = (connect(daemon, token, era="modern", prompts=True) for _ in range(2))

    def repeat(sender, asked):
        return sender.request("tools/call", name=READ, requestState=asked["requestState"], inputResponses=YES)

    asked = client.call(READ).raw
    with pytest.raises(ProtocolError, match="unknown"):
        repeat(other, asked).result()
    assert repeat(client, asked).result().structured is not None
    with pytest.raises(ProtocolError, match="has been used"):
        repeat(client, asked).result()

    asked = client.call(READ).raw
    daemon.ok("token", "--distrust", "agent")
    late = repeat(client, asked)
    user.answer("Deny")
    assert late.result().error == "denied"


def test_pause_ends_a_question_that_is_open(daemon, connect, token):
    client = connect(daemon, token, prompts=True)
    call = client.start(READ)
    question = client.question()
    daemon.ok("pause")
    assert client.question()["params"] == {"requestId": question["id"]}
    client.answer(question)
    assert call.result().error == "paused"
