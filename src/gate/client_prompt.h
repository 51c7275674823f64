// The client's own prompt (MCP elicitation), in place of the card.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "gate/card.h"

namespace deskgate::gate {

struct Question {
  // What the card would have said, made safe to show.
  std::string text;
  // Names this call with these arguments and targets. An answer holds for one call with this fingerprint.
  std::string fingerprint;
  Duration patience;
};

enum class ClientAnswer {
  allow,
  deny,
  // The client could not ask, so the card does.
  unavailable,
  // The question goes out as this call's result, and the client repeats the call with the answer. The gate
  // ends the call as `busy`, with nothing done.
  deferred,
};

// Gives up on `stop`. Throws expired after the question's patience.
using ClientPrompt = std::function<ClientAnswer(const Question& question, const std::stop_token& stop)>;

// None if the card must ask after all. `call` is whatever else tells this call from others.
std::optional<Answer> ask_client(const ClientPrompt& prompt, const Card& card, std::string_view call,
                                 Time now, const std::stop_token& stop);

}  // namespace deskgate::gate
