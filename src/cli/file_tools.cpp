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
  with_windows([&] { change("file-tools", {{"files", paths}}); });
}

}  // namespace deskgate::cli
