// Putting the gate's question to the client's own prompt. Whether its answer counts is the gate's affair.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "gate/client_prompt.h"
#include "mcp/message.h"

namespace deskgate::mcp {

// As for cards. Each of the two below throws busy beyond it.
inline constexpr std::size_t kMostQuestions = 8;

bool can_prompt(const json::value& client_capabilities);

// Throws Error if the request's `inputResponses` are malformed.
void check_answers(const Message& request);

// The legacy era: the server sends a request of its own, and the call waits for the response.
class Prompts {
 public:
  gate::ClientAnswer ask(const gate::Question& question, const Send& send, const Clock& clock,
                         const std::stop_token& stop);
  // A response to no open question is dropped, so none counts twice.
  void hear(const Message& response);

 private:
  std::mutex mutex_;
  std::condition_variable_any heard_;
  std::map<std::string, std::optional<gate::ClientAnswer>, std::less<>> open_;
};

// The modern era: the question is the call's result, and the client repeats the call with the answer and
// the `requestState`. That is only a random name for what is kept here, so it cannot be forged or replayed.
class Deferrals {
 public:
  struct Asked {
    std::string fingerprint;
    Time deadline;
  };

  std::string add(Asked asked, Time now);
  std::optional<Asked> take(std::string_view state);

 private:
  std::mutex mutex_;
  std::map<std::string, Asked, std::less<>> open_;
};

// One call of the modern era, which may bring an answer and may leave with a question.
class RoundTrip {
 public:
  // Uses up the answer that the request brings. Throws Error if there is no open question for it.
  RoundTrip(const Message& request, Deferrals& deferrals, const Clock& clock);

  gate::ClientAnswer ask(const gate::Question& question);
  // What to send in place of the call's result.
  const std::optional<json::object>& input_required() const { return input_required_; }

 private:
  Deferrals& deferrals_;
  const Clock& clock_;
  std::optional<Deferrals::Asked> answered_;
  gate::ClientAnswer answer_ = gate::ClientAnswer::deny;
  std::optional<json::object> input_required_;
};

}  // namespace deskgate::mcp
