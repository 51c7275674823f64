#include "tools/papers/languages.h"

namespace deskgate::tools::papers {

Language polish() {
  using enum Term;
  Language language{.code = "pol",
                    .day_first = true,
                    .common = "na|dla|oraz|faktura|razem|kwota|nabywca|sprzedawca",
                    .months = {"stycznia", "lutego", "marca", "kwietnia", "maja", "czerwca", "lipca",
                               "sierpnia", "wrzesnia", "pazdziernika", "listopada", "grudnia"}};
  language.terms = {
      {invoice, "faktura"},
      {receipt, "paragon"},
      {purchase_signs, "razem|suma|nip"},
      {grand_total, "naleznosc ogo.em|razem brutto"},
      {total, "razem|suma"},
      {amount_due, "do zap.aty"},
      {issue_date, "data wystawienia"},
      {seller, "sprzedawca"},
      {buyer, "nabywca"},
      {reference, "faktura(?: vat)? nr"},
  };
  return language;
}

}  // namespace deskgate::tools::papers
