#pragma once

#include <functional>

#include "gate/controls.h"

namespace deskgate::http {

// What the routes stand in front of.
struct Services {
  const Clock& clock;
  gate::Gate& gate;
  const gate::Toolbox& toolbox;
  gate::Sessions& sessions;
  gate::Tokens& tokens;
  gate::Controls& controls;
  // Both throw no_display.
  std::function<void()> open_panel;
  std::function<void(const std::vector<std::string>& files)> open_file_tools;
  // Undoes the move to the Trash that has this id in History, and says what it did.
  std::function<std::string(std::int64_t)> put_back;
  // The findings on every part.
  std::function<json::value()> examine;
  // Both return before it happens.
  std::function<void()> restart;
  std::function<void()> quit;
};

}  // namespace deskgate::http
