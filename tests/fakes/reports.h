// A world whose tools answer with JSON.
#pragma once

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "fakes/world.h"
#include "tools/system/shared/json_path.h"

namespace deskgate::fakes {

struct ReportTest : testing::Test, World {
  ReportTest() { user.answers(gate::Answer::allow_once); }

  std::string text(const std::string& tool, std::string_view arguments = "{}") {
    return text_of(call(tool, arguments));
  }
  json::value report(const std::string& tool, std::string_view arguments = "{}") {
    const std::string answer = text(tool, arguments);
    if (!answer.starts_with('{')) throw std::runtime_error(answer);
    return parse_json(answer);
  }
  gate::Notice card() { return user.cards().back().notice; }
  gate::HistoryEntry last_entry() { return state.history.page(std::nullopt, 1).at(0); }
  // The user does this while the card is open, and then allows.
  void meanwhile(const std::function<void()>& deed) {
    user.follows([deed](const gate::Card& /*card*/) {
      deed();
      return gate::Answer::allow_once;
    });
  }
};

// Those fields of each item, as in "vite 20; flask 30".
inline std::string columns(const json::value& report, std::string_view list,
                           const std::vector<std::string>& fields) {
  std::vector<std::string> rows;
  for (const json::value& item : tools::system::list_at(report, list)) {
    std::vector<std::string> cells;
    for (const std::string& field : fields) {
      const json::value& cell = item.at(field);
      cells.push_back(cell.is_string() ? std::string(cell.get_string()) : to_text(cell));
    }
    rows.push_back(fmt::format("{}", fmt::join(cells, " ")));
  }
  return fmt::format("{}", fmt::join(rows, "; "));
}

}  // namespace deskgate::fakes
