#include "tools/papers/languages.h"

namespace deskgate::tools::papers {

Language italian() {
  using enum Term;
  Language language{.code = "ita",
                    .day_first = true,
                    .common = "il|di|della|che|fattura|totale|importo|scontrino",
                    .months = {"gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno", "luglio",
                               "agosto", "settembre", "ottobre", "novembre", "dicembre"}};
  language.terms = {
      {invoice, "fattura"},
      {receipt, "scontrino|ricevuta|documento commerciale"},
      {purchase_signs, "totale|imponibile|contanti|resto"},
      {grand_total, "totale (?:fattura|documento|complessivo)"},
      {total, "totale"},
      {no_total, "imponibile"},
      {issue_date, "data (?:fattura|documento|di emissione)"},
      {date, "data"},
      {other_date, "scadenza"},
      {company, R"(s\.?r\.?l|s\.p\.a)"},
  };
  return language;
}

}  // namespace deskgate::tools::papers
