#include "cli/install/autostart.h"

#include <sstream>

#include "base/failure.h"
#include "base/paths.h"
#include "cli/clients/text_file.h"
#include "cli/install/installation.h"

namespace deskgate::cli::install {
namespace {

std::filesystem::path entry_file() {
  return Paths::of().config.parent_path() / "autostart/org.deskgate.Deskgate.desktop";
}

// With `mark` before each of those characters.
std::string escaped(std::string_view text, std::string_view characters, char mark) {
  std::string result;
  for (const char c : text) {
    if (characters.find(c) != std::string_view::npos) result += mark;
    result += c;
  }
  return result;
}

std::string as_value(std::string_view text) {
  if (text.find('\n') != std::string_view::npos) {
    fail(Code::unsupported, "deskgate stands in a folder with a line break in its name. Move it.");
  }
  return escaped(text, "\\", '\\');
}

std::string exec_line() {
  const std::string quoted = escaped(Installation::own().command.native(), "\"`$\\", '\\');
  return fmt::format("Exec=\"{}\" serve", as_value(escaped(quoted, "%", '%')));
}

}  // namespace

bool starts_at_login() {
  std::istringstream lines(clients::read_text(entry_file()));
  const auto bare = [](std::string line) {
    std::erase_if(line, [](char c) { return c == ' ' || c == '\r'; });
    return line;
  };
  bool starts_this = false;
  for (std::string line; std::getline(lines, line);) {
    if (bare(line) == "Hidden=true" || bare(line) == "X-GNOME-Autostart-enabled=false") return false;
    starts_this = starts_this || bare(line).starts_with(bare(exec_line()));
  }
  return starts_this;
}

void set_start_at_login(bool on) {
  if (!on) {
    std::filesystem::remove(entry_file());
    return;
  }
  // The user may have added options to it.
  if (starts_at_login()) return;
  // With TryExec, a session passes over the entry once deskgate has been removed.
  clients::replace_text(entry_file(), clients::read_text(entry_file()),
                        fmt::format("[Desktop Entry]\nType=Application\nName=deskgate\n"
                                    "Icon=org.deskgate.Deskgate\nTryExec={}\n{}\n",
                                    as_value(Installation::own().command.native()), exec_line()));
}

}  // namespace deskgate::cli::install
