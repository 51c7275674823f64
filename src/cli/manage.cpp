#include "cli/manage.h"

#include <unistd.h>

#include "cli/calls.h"
#include "cli/output.h"
#include "http/client.h"

namespace deskgate::cli {
namespace {

json::value post(std::string_view route, const json::object& arguments,
                 const std::function<void()>& waiting = {}) {
  return http::Client(http::locate()).post(fmt::format("/v1/manage/{}", route), to_text(arguments), waiting);
}

std::string read_secret() {
  if (::isatty(STDIN_FILENO) == 0) return read_input();
  // A terminal drops what is typed beyond this, and says nothing.
  constexpr std::size_t kLongestLine = 4095;
  const char* typed = ::getpass("The key's value (not shown): ");
  std::string value = typed != nullptr ? typed : "";
  if (value.size() >= kLongestLine)
    fail(Code::invalid_params, "That is too long for a terminal. Pipe it in.");
  return value;
}

}  // namespace

void change(std::string_view route, const json::object& arguments) {
  const json::value reply =
      post(route, arguments, [] { remark("Waiting for your answer to deskgate's prompt…"); });
  print("Done: " + cell(reply.at("done")));
}

void list(const Listing& listing, bool as_json) {
  print_rows(post(listing.route, {}).as_array(), listing.columns, listing.when_empty, as_json);
}

void history(json::object arguments, std::size_t limit, bool as_json) {
  arguments["limit"] = limit + 1;
  json::array entries = post("history", arguments).as_array();
  const bool more = entries.size() > limit;
  if (more) entries.pop_back();
  print_rows(entries, {"id", "time", "origin", "title", "outcome", "target"}, "Nothing has been changed yet.",
             as_json);
  if (more) remark(fmt::format("There are older entries: add --before {}.", cell(entries.back().at("id"))));
}

void issue_token(const json::object& arguments) {
  print(post("tokens/issue", arguments).at("token").as_string());
  if (::isatty(STDOUT_FILENO) != 0)
    remark("It is shown only this once. Give it to the agent as DESKGATE_TOKEN.");
}

void show_level() {
  print(cell(http::Client(http::locate()).status().at("level")));
}

void add_key(json::object arguments) {
  // Nobody should type a secret only to hear that there is no daemon.
  post("keys/list", {});
  arguments["value"] = read_secret();
  change("keys/add", arguments);
}

}  // namespace deskgate::cli
