#pragma once

#include <string>

namespace deskgate::ui {

// Shows it in the user's file manager. Throws if it is gone, or if there is no file manager.
void open_folder(const std::string& folder);

}  // namespace deskgate::ui
