#include "tools/papers/paper.h"

#include <array>

namespace deskgate::tools::papers {

std::string_view in_words(Kind kind) {
  constexpr std::array kWords{"Passport", "ID card", "Driving licence", "Insurance",   "Lease",
                              "Warranty", "Invoice", "Receipt",         "Bank export", "Tax form"};
  return kWords.at(static_cast<std::size_t>(kind));
}

json::value to_json(const Paper& paper) {
  json::array sensitive;
  for (const numbers::Kind kind : paper.sensitive) sensitive.emplace_back(name_of(kind));
  json::array expenses;
  for (const auto& [date, total, currency, merchant, mark] : paper.expenses) {
    expenses.push_back(json::array{date, total, currency, merchant, mark});
  }
  return json::object{{"kind", paper.kind ? name_of(*paper.kind) : ""},
                      {"expires", paper.expires},
                      {"year", paper.year},
                      {"issuer", paper.issuer},
                      {"sensitive", std::move(sensitive)},
                      {"expenses", std::move(expenses)},
                      {"doubt", paper.doubt}};
}

Paper paper_from(const json::value& stored) {
  const auto text = [](const json::value& value) { return std::string(value.as_string()); };
  Paper paper{.kind = named<Kind>(text(stored.at("kind"))),
              .expires = text(stored.at("expires")),
              .year = stored.at("year").to_number<int>(),
              .issuer = text(stored.at("issuer")),
              .doubt = text(stored.at("doubt"))};
  for (const json::value& kind : stored.at("sensitive").as_array()) {
    paper.sensitive.insert(named<numbers::Kind>(text(kind)).value());
  }
  for (const json::value& row : stored.at("expenses").as_array()) {
    paper.expenses.push_back(
        {text(row.at(0)), row.at(1).as_int64(), text(row.at(2)), text(row.at(3)), text(row.at(4))});
  }
  return paper;
}

}  // namespace deskgate::tools::papers
