#include "terminal/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace deskgate::terminal {
namespace {

using gate::Answer;

constexpr std::size_t kDetailsShown = 12;

std::string_view key_of(Answer answer) {
  if (answer == Answer::session) return "s";
  if (answer == Answer::always) return "a";
  if (answer == Answer::always_deny) return "d";
  return gate::allows(answer) ? "y" : "n";
}

class Sheet {
 public:
  explicit Sheet(std::size_t columns) : columns_(columns) {}

  void put(std::string_view line) { text_.append(line).append("\n"); }

  // Wraps `value` beside its label, behind a bar. Nothing, if it is empty.
  void field(std::string_view label, std::string_view value) {
    if (value.empty()) return;
    if (utf8::length(label) > kLabelWidth) put(fmt::format("  {}", std::exchange(label, "")));
    const std::size_t room = std::max<std::size_t>(columns_, 30) - kLabelWidth - 6;
    while (!value.empty()) {
      const std::string_view row = first_row(value, room);
      put(fmt::format("  {:<{}} | {}", std::exchange(label, ""), kLabelWidth, row));
      value.remove_prefix(row.size());
      if (value.starts_with('\n')) value.remove_prefix(1);
    }
  }

  std::string text() && { return std::move(text_); }

 private:
  static constexpr std::size_t kLabelWidth = 10;

  // Whatever is not ASCII is given two columns, the most that it can take.
  static std::string_view first_row(std::string_view text, std::size_t room) {
    std::size_t end = 0;
    std::size_t after_space = 0;
    for (std::size_t used = 0; end < text.size() && text[end] != '\n';) {
      const std::size_t bytes = utf8::prefix(text.substr(end, 4), 1).size();
      used += bytes == 1 ? 1 : 2;
      if (used > room) return text.substr(0, after_space > end / 2 ? after_space : end);
      if (text[end] == ' ') after_space = end + 1;
      end += bytes;
    }
    return text.substr(0, end);
  }

  std::size_t columns_;
  std::string text_;
};

void put_details(Sheet& sheet, const std::vector<gate::Notice::Detail>& details, bool unfolded) {
  std::size_t shown = 0;
  for (const auto& [text, warning] : details) {
    if (!unfolded && shown >= kDetailsShown && warning.empty()) break;
    sheet.field(shown++ == 0 ? "Details" : "", text);
    sheet.field("Warning", warning);
  }
  if (shown < details.size())
    sheet.put(fmt::format("  and {} more: type {} to see them", details.size() - shown, kMore));
}

}  // namespace

std::string page(const gate::Card& card, Time now, bool unfolded, std::size_t columns) {
  constexpr std::ptrdiff_t kRowsInSight = 20;
  const gate::Notice& notice = card.notice;
  Sheet sheet(columns);
  sheet.put("\n=== Approval needed ===");
  sheet.field("Request", notice.title);
  sheet.field("Target", notice.target);
  sheet.field("Caller", card.caller);
  sheet.field("Process", card.process);
  sheet.field("Reported client (not verified)", card.client);
  for (const auto& [label, value] : notice.facts) sheet.field(label, value);
  sheet.field("Command", notice.command);
  put_details(sheet, notice.details, unfolded);
  for (const std::string& warning : notice.warnings) sheet.field("Warning", warning);
  sheet.field("Note", notice.note);
  sheet.field("Asked as", card.verdict.rule);

  const auto left =
      std::chrono::ceil<std::chrono::seconds>(std::max<Duration>(card.deadline - now, 0s)).count();
  sheet.put(fmt::format("  {}:{:02} left.{}{} An agent's tools cannot answer this.", left / 60, left % 60,
                        card.more_waiting == 0 ? "" : fmt::format(" {} more waiting.", card.more_waiting),
                        card.verdict.password ? " Allowing needs your password." : ""));
  std::string text = std::move(sheet).text();
  if (const auto rows = std::ranges::count(text, '\n'); rows > kRowsInSight) {
    text += fmt::format("  This card has {} lines. Scroll up and read all of them.\n", rows - 1);
  }
  return text;
}

std::string prompt(const gate::Card& card) {
  std::string text;
  for (const Answer answer : card.verdict.answers)
    text += fmt::format("  [{}] {}", key_of(answer), gate::label_of(answer));
  return text + "\nType a letter, then Enter: ";
}

std::optional<Answer> answer_for(const gate::Card& card, std::string_view typed) {
  const auto found = std::ranges::find(card.verdict.answers, fold(typed), key_of);
  return found != card.verdict.answers.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace deskgate::terminal
