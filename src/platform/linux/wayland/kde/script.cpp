#include "platform/linux/wayland/kde/script.h"

#include "base/failure.h"
#include "base/paths.h"
#include "platform/linux/wayland/script_reply.h"
#include "platform/linux/wayland/user_files.h"
#include "procfs/files.h"

namespace deskgate::platform::wayland {
namespace {

constexpr Service kScripting{"org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting"};
// KWin gives a call up after 25 s.
constexpr Duration kLifeOfACall = 20s;

Time now() {
  return std::chrono::steady_clock::now();
}

}  // namespace

json::value Script::ask(std::string_view request, const json::array& arguments) {
  if (!call_ || now() - called_ > kLifeOfACall) load();
  const std::string text = to_text({{"request", request}, {"arguments", arguments}});
  sd_bus_reply_method_return(std::exchange(call_, {nullptr, sd_bus_message_unref}).get(), "s", text.c_str());
  return receive();
}

void Script::load() {
  const char* address = "";
  sd_bus_get_unique_name(bus_.get(), &address);
  name_ = fmt::format("deskgate-{}", now().time_since_epoch().count());
  const std::filesystem::path file = Paths::of().runtime / "kwin.js";
  write_whole(file, fmt::format(R"(const daemon = "{}", name = "{}"; {})", address, name_,
                                procfs::read_file(part_named("kde/script.js"))));
  const Message loaded = bus_.call(kScripting, "loadScript", "ss", file.c_str(), name_.c_str());
  if (!loaded || !bus_.call(kScripting, "start"))
    fail(Code::unsupported, "KWin did not take deskgate's script: {}", bus_.refusal());
  kwin_ = sd_bus_message_get_sender(loaded.get());
  receive();
}

json::value Script::receive() {
  sd_bus* bus = bus_.get();
  for (const Time deadline = now() + SessionBus::kPatience; now() < deadline;) {
    sd_bus_message* received = nullptr;
    const int status = sd_bus_process(bus, &received);
    Message message(received, sd_bus_message_unref);
    if (status < 0) fail(Code::no_display, "The session bus has closed.");
    if (status == 0) sd_bus_wait(bus, 100ms / 1us);
    const bool is_ours = message &&
                         sd_bus_message_is_method_call(received, "org.deskgate.Script", "Next") > 0 &&
                         sd_bus_message_get_sender(received) == kwin_ && next_text(message) == name_;
    if (!is_ours) continue;
    call_ = std::move(message);
    called_ = now();
    return reply_in(next_text(call_));
  }
  fail(Code::unresponsive, "deskgate's script in KWin does not answer.");
}

}  // namespace deskgate::platform::wayland
