// A tool's arguments, as every built-in tool reads them.
#include "api/built_in.h"
#include "base/utf8.h"
#include "fuzz/target.h"

namespace deskgate::fuzz {
namespace {

// The first line names the tool.
void read_arguments(std::string_view input) {
  static const api::BuiltIn kTools;
  const std::string_view name = first_line(input);
  json::value arguments;
  if (!accepts([&] { arguments = parse_json(input); })) return;
  for (const std::string& text : {to_text(arguments), to_readable(arguments)}) {
    require(text == utf8::scrub(text), "JSON leaves as UTF-8");
    require(accepts([&] { parse_json(text); }), "JSON that was read can be written and read again");
  }
  const auto read = [&]<class Args>(const Args& /*tool*/) {
    if (Args::about.name == name) accepts([&] { api::parse<Args>(arguments); });
  };
  std::apply([&](const auto&... tools) { (read(tools), ...); }, kTools);
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_arguments)
