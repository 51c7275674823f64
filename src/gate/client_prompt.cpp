#include "gate/client_prompt.h"

#include "base/bytes.h"
#include "base/failure.h"

namespace deskgate::gate {
namespace {

std::string in_words(const Notice& notice) {
  std::string text = fmt::format("deskgate: {}?", notice.title);
  const auto add = [&](const std::string& line) { text += line.empty() ? "" : "\n" + line; };
  add(notice.target);
  for (const auto& [label, value] : notice.facts) add(fmt::format("{}: {}", label, value));
  add(notice.command);
  for (const auto& [detail, warning] : notice.details) add(detail), add(warning);
  for (const std::string& warning : notice.warnings) add(warning);
  return text;
}

}  // namespace

std::optional<Answer> ask_client(const ClientPrompt& prompt, const Card& card, std::string_view call,
                                 Time now, const std::stop_token& stop) {
  const std::string text = in_words(presentable(card).notice);
  const ClientAnswer answer = prompt(
      {.text = text, .fingerprint = sha256_hex(sha256_hex(call) + text), .patience = card.deadline - now},
      stop);
  if (answer == ClientAnswer::deferred) fail(Code::busy, "The client is asking the user.");
  if (answer == ClientAnswer::unavailable) return std::nullopt;
  return answer == ClientAnswer::allow ? Answer::allow_once : Answer::deny;
}

}  // namespace deskgate::gate
