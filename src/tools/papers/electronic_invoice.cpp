// The two syntaxes of EN 16931, Cross Industry Invoice and UBL, and ZUGFeRD 1 before them.
#include <fmt/core.h>

#include "base/pattern.h"
#include "tools/papers/money.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

// An element, by the end of its path.
class Element {
 public:
  explicit Element(std::string_view path) : pattern_(fmt::format(R"((?m)^(?:\w+/)*(?:{}): (.*)$)", path)) {}

  std::string in(std::string_view data) const {
    std::string value;
    partial_match(data, pattern_, &value);
    return value;
  }

 private:
  RE2 pattern_;
};

}  // namespace

std::optional<Paper> read_electronic_invoice(std::string_view data) {
  static const Element kDate(R"((?:Header)?ExchangedDocument/IssueDateTime(?:/DateTimeString)?)"
                             R"(|(?:Invoice|CreditNote)/IssueDate)");
  static const Element kTotal(
      R"(\w+MonetarySummation/GrandTotalAmount|LegalMonetaryTotal/TaxInclusiveAmount)");
  static const Element kCurrency("InvoiceCurrencyCode|DocumentCurrencyCode");
  static const Element kSeller(
      "SellerTradeParty/Name|AccountingSupplierParty/Party/(?:PartyName/Name|PartyLegalEntity/"
      "RegistrationName)");
  static const Element kNumber("(?:(?:Header)?ExchangedDocument|Invoice|CreditNote)/ID");
  static const Element kType("(?:Header)?ExchangedDocument/TypeCode|InvoiceTypeCode|CreditNoteTypeCode");
  static const RE2 kCreditNote("81|83|261|262|296|308|381|396|532");
  static const RE2 kCode("[A-Z]{3}");

  const std::optional<Cents> total = amount_of(kTotal.in(data), '.');
  if (!total) return std::nullopt;
  const std::string written = kDate.in(data);
  const std::vector<WrittenDate> dates = Dates("", "").in(written);
  Paper paper{.kind = Kind::invoice, .sensitive = numbers::kinds_in(data)};
  if (dates.empty() || dates.front().iso.empty()) {
    paper.doubt = "Its date is not certain.";
    return paper;
  }
  const std::string currency = kCurrency.in(data);
  paper.expenses.push_back({.date = dates.front().iso,
                            .total = full_match(kType.in(data), kCreditNote) ? -std::abs(*total) : *total,
                            .currency = full_match(currency, kCode) ? currency : "",
                            .merchant = name_from(kSeller.in(data)),
                            .mark = mark_of(kNumber.in(data))});
  return paper;
}

}  // namespace deskgate::tools::papers
