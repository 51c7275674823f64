#include "cli/file_tools.h"

#include "base/failure.h"
#include "cli/launch.h"
#include "cli/manage.h"

namespace deskgate::cli {

void open_file_tools(const std::vector<std::string>& files) {
  json::array paths;
  for (const std::string& file : files) {
    if (!std::filesystem::exists(file)) fail(Code::not_found, "There is no file {}.", file);
    paths.emplace_back(std::filesystem::canonical(file).string());
  }
  const auto hand_over = [&] { change("file-tools", {{"files", paths}}); };
  try {
    hand_over();
  } catch (const http::Unreachable&) {
    // Under a file manager, nobody would see the advice to start it.
    if (!start_service(http::Client(http::locate()))) throw;
    hand_over();
  }
}

}  // namespace deskgate::cli
