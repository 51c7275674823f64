// One call of a client's own tool, as its hook is told of it, and the answers in that client's dialect.
#pragma once

#include "cli/clients/known.h"

namespace deskgate::cli::clients {

class HookEvent {
 public:
  // A call to the daemon.
  struct Question {
    std::string tool;
    json::object arguments;
  };

  // Throws unsupported if the client has no hooks.
  explicit HookEvent(Known client);

  // Throws invalid_params.
  void read(std::string_view text);
  // Whether it is an event that the client takes an answer to.
  bool is_known() const { return !event_.empty(); }

  // None if the call is no command or edit.
  std::optional<Question> question() const;
  // For a call that the user allowed, or that there was no question about. In the second case it leaves the
  // decision to the client, except for deskgate's own tools, which raise their own card.
  json::object consent() const;
  json::object refusal(const std::string& reason) const;

 private:
  enum class Sort { other, shell, edit, deskgate };

  json::object verdict(const char* word, const std::string& reason) const;

  Known client_;
  std::string event_;
  std::string tool_;
  Sort sort_ = Sort::other;
  std::string folder_;
  json::object input_;
};

}  // namespace deskgate::cli::clients
