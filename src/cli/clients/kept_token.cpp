#include "cli/clients/kept_token.h"

#include "base/text.h"
#include "cli/clients/text_file.h"
#include "http/client.h"

namespace deskgate::cli::clients {
namespace {

json::value manage_token(std::string_view verb, const std::string& caller) {
  return http::Client(http::locate())
      .post(fmt::format("/v1/manage/tokens/{}", verb), to_text({{"name", caller}}));
}

bool is_taken_as(const std::string& token, const std::string& caller) try {
  return is_word(token, "_") &&
         http::Client({http::locate().address, token}).status().at("caller").as_string() == caller;
} catch (const Failure& failure) {
  if (failure.code() != Code::unauthorized) throw;
  return false;
}

}  // namespace

KeptToken::KeptToken(std::string caller)
    : caller_(std::move(caller)), file_(Paths::of_client().state / "clients" / (caller_ + ".token")) {
  if (!is_word(caller_, "._-")) {
    fail(Code::invalid_params, "A caller's name has only letters, digits, dots, dashes and underscores.");
  }
}

std::string KeptToken::read() const {
  return std::string(trim(read_text(file_)));
}

bool KeptToken::works() const try { return is_taken_as(read(), caller_); } catch (const http::Unreachable&) {
  return true;
}

std::string KeptToken::obtain() const {
  if (std::string kept = read(); is_taken_as(kept, caller_)) return kept;
  std::string token(manage_token("issue", caller_).at("token").as_string());
  replace_text(file_, read_text(file_), token + '\n');
  return token;
}

// A token of the same name that the user made is not ours to revoke.
bool KeptToken::revoke() const {
  const bool is_live = is_taken_as(read(), caller_);
  if (is_live) manage_token("revoke", caller_);
  std::filesystem::remove(file_);
  return is_live;
}

}  // namespace deskgate::cli::clients
