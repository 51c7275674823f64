#include "gate/card.h"

#include <algorithm>

#include "base/text.h"

namespace deskgate::gate {

Card presentable(Card card) {
  constexpr std::size_t kMostOriginCharacters = 120;
  const auto show = [](std::string& text) { text = visible(text); };
  for (std::string* origin : {&card.caller, &card.process, &card.client}) {
    *origin = visible(shorten(*origin, kMostOriginCharacters));
  }
  Notice& notice = card.notice;
  for (std::string* text : {&notice.title, &notice.target, &notice.note}) show(*text);
  for (auto& [label, value] : notice.facts) show(label), show(value);
  for (auto& [text, warning] : notice.details) show(text), show(warning);
  std::ranges::for_each(notice.warnings, show);
  notice.command = visible(notice.command, Lines::many);
  put_warnings_first(notice);
  return card;
}

void put_warnings_first(Notice& notice) {
  std::ranges::stable_partition(notice.details, [](const auto& detail) { return !detail.warning.empty(); });
}

}  // namespace deskgate::gate
