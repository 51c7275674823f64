// The settings files of agent clients, which are edited in place.
#include "cli/clients/jsonc.h"
#include "cli/clients/toml_entry.h"
#include "fuzz/target.h"

namespace deskgate::fuzz {
namespace {

void read_client_configs(std::string_view input) {
  const json::value entry{{"command", "deskgate"}, {"args", json::array{"mcp"}}};
  const cli::clients::Jsonc::Path path{"servers", "deskgate"};
  cli::clients::Jsonc file{std::string(input)};
  json::value other;
  if (accepts([&] { other = file.get({"other"}), file.set(path, entry); })) {
    require(file.get(path) == entry, "what is set is there");
    file.erase(path);
    require(file.get(path).is_null(), "what is erased is gone");
    require(file.get({"other"}) == other, "the rest stays");
  }

  const auto with = [](const std::string& text, const json::value& values) {
    return cli::clients::with_toml_entry(text, "servers", "deskgate", values);
  };
  std::string edited;
  if (accepts([&] { edited = with(std::string(input), entry); }))
    require(with(edited, entry) == edited, "a second edit changes nothing");
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_client_configs)
