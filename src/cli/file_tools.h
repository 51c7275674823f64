#pragma once

#include <string>
#include <vector>

namespace deskgate::cli {

// Opens the panel's page of file tools with these files in hand. It is what a file manager's Open With runs.
void open_file_tools(const std::vector<std::string>& files);

}  // namespace deskgate::cli
