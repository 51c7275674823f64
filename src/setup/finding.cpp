#include "setup/finding.h"

#include <fmt/ranges.h>

namespace deskgate::setup {

std::string Finding::command() const {
  const std::size_t open = fix.find('`');
  return open == std::string::npos ? "" : fix.substr(open + 1, fix.find('`', open + 1) - open - 1);
}

Finding broken(std::string part, std::string meaning, std::string fix) {
  return {.part = std::move(part), .works = false, .meaning = std::move(meaning), .fix = std::move(fix)};
}

Finding essential(Finding finding) {
  finding.essential = true;
  return finding;
}

Finding verdict_on(const Findings& findings) {
  std::vector<std::string_view> parts;
  for (const Finding& finding : findings) {
    if (finding.essential && !finding.works) parts.emplace_back(finding.part);
  }
  if (parts.empty()) return {.meaning = "Agents can use this desktop's apps, once you allow it."};
  return {.works = false,
          .meaning = fmt::format("Agents cannot use apps yet. To fix first: {}.", fmt::join(parts, ", "))};
}

json::array to_json(const Findings& findings) {
  json::array list;
  for (const Finding& finding : findings) {
    list.push_back({{"part", finding.part},
                    {"works", finding.works},
                    {"essential", finding.essential},
                    {"meaning", finding.meaning},
                    {"fix", finding.fix}});
  }
  return list;
}

Findings findings_in(const json::value& list) {
  Findings findings;
  for (const json::value& one : list.as_array()) {
    findings.push_back({.part = std::string(one.at("part").as_string()),
                        .works = one.at("works").as_bool(),
                        .meaning = std::string(one.at("meaning").as_string()),
                        .fix = std::string(one.at("fix").as_string()),
                        .essential = one.at("essential").as_bool()});
  }
  return findings;
}

}  // namespace deskgate::setup
