// JSON-RPC batches, which revision 2025-03-26 lets either side send, and the later ones do not.
#pragma once

#include <list>
#include <set>
#include <vector>

#include "mcp/message.h"

namespace deskgate::mcp {

inline constexpr std::size_t kMostInBatch = 100;

bool is_batch(std::string_view text);
bool has_batches(std::string_view version);

// The text of each message in a batch. Throws Error.
std::vector<std::string> split_batch(std::string_view text);
// As `parse`, but it also refuses what cannot be in a batch.
Message parse_in_batch(std::string_view text);
// Empty if there are no responses.
std::string batch_of(const std::vector<std::string>& responses);

// For a relay, which passes a batch on as single messages: it holds their responses back until all are there.
class Batches {
 public:
  using Take = std::function<void(Message message, std::string_view text)>;

  explicit Batches(Send send) : send_(std::move(send)) {}

  // Hands each message to `take`. Throws Error if the batch as a whole is refused.
  void open(std::string_view text, const Take& take);
  // Sends a message, unless it answers a request of a batch that still waits for others.
  void pass(std::string_view message);
  // The request was cancelled, and gets no response.
  void forget(const json::value& id);

 private:
  struct Open {
    // By the prefix of their responses.
    std::set<std::string> awaited;
    std::vector<std::string> responses;
  };

  void send_finished();

  const Send send_;
  std::list<Open> open_;
};

}  // namespace deskgate::mcp
