#include "mcp/batch.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "mcp/conversation.h"
#include "mcp/versions.h"

namespace deskgate::mcp {

bool is_batch(std::string_view text) {
  return trim(text).starts_with('[');
}

bool has_batches(std::string_view version) {
  return is_legacy_version(version) && version <= "2025-03-26";
}

std::vector<std::string> split_batch(std::string_view text) try {
  const json::value batch = parse_json(text);
  const json::array& items = batch.as_array();
  if (items.empty() || items.size() > kMostInBatch) {
    throw Error(Fault::invalid_request, fmt::format("A batch must hold 1 to {} messages.", kMostInBatch));
  }
  std::vector<std::string> messages;
  for (const json::value& item : items) messages.push_back(to_text(item));
  return messages;
} catch (const Failure& failure) {
  throw Error(Fault::parse_error, failure.what());
}

Message parse_in_batch(std::string_view text) {
  Message message = parse(text);
  if (message.method == "initialize" || is_modern(message)) {
    throw Error(Fault::invalid_request, "Send this request by itself, not in a batch.", message.id);
  }
  return message;
}

std::string batch_of(const std::vector<std::string>& responses) {
  return responses.empty() ? "" : fmt::format("[{}]", fmt::join(responses, ","));
}

void Batches::open(std::string_view text, const Take& take) {
  const std::vector<std::string> texts = split_batch(text);
  Open& batch = open_.emplace_front();
  // All are awaited before any is taken, since one may be answered at once.
  std::vector<std::pair<Message, std::string_view>> messages;
  for (const std::string& each : texts) {
    try {
      Message message = parse_in_batch(each);
      if (message.is_request() && !batch.awaited.insert(response_prefix(message.id)).second) {
        throw id_in_use(message.id);
      }
      messages.emplace_back(std::move(message), each);
    } catch (const Error& error) {
      batch.responses.push_back(response(error));
    }
  }
  send_finished();
  for (auto& [message, each] : messages) {
    try {
      take(std::move(message), each);
    } catch (const Error& error) {
      pass(response(error));
    }
  }
}

void Batches::pass(std::string_view message) {
  const auto is_answered = [&](const std::string& prefix) { return message.starts_with(prefix); };
  // The newest first: it is the one whose request is refused if two share an id.
  for (Open& batch : open_) {
    if (std::erase_if(batch.awaited, is_answered) == 0) continue;
    batch.responses.emplace_back(message);
    return send_finished();
  }
  send_(message);
}

void Batches::forget(const json::value& id) {
  for (Open& batch : open_) batch.awaited.erase(response_prefix(id));
  send_finished();
}

void Batches::send_finished() {
  open_.remove_if([&](const Open& batch) {
    if (batch.awaited.empty() && !batch.responses.empty()) send_(batch_of(batch.responses));
    return batch.awaited.empty();
  });
}

}  // namespace deskgate::mcp
