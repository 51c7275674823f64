// One reader for each family of papers. Those that return a paper know their kind by its form; those that
// fill one in are told it.
#pragma once

#include "tools/papers/dates.h"
#include "tools/papers/lines.h"
#include "tools/papers/paper.h"

namespace deskgate::tools::papers {

// A document that people read, made ready for finding things in it.
struct Prose {
  explicit Prose(const Document& document);

  std::vector<Line> lines;
  std::string plain;
  Dates dates;
  bool scanned;

  // The dates that follow a label on its line, or else stand under it.
  std::vector<WrittenDate> dates_at(const Label& label) const;
  // The name that follows a label, or stands under it. Empty if there is none.
  std::string name_at(Term term) const;
};

// Factur-X, ZUGFeRD, XRechnung and UBL.
std::optional<Paper> read_electronic_invoice(std::string_view data);
std::optional<Paper> read_bank_export(std::string_view text);
// OFX, CAMT and MT940.
std::optional<Paper> read_bank_data(std::string_view text);
// The machine-readable zone of a passport or an ID card.
std::optional<Paper> read_zone(std::string_view text);

// A statement that is laid out for print.
Paper read_statement(const Prose& prose);
void read_purchase(const Prose& prose, bool refund, Paper& paper);
void read_expiry(const Prose& prose, Paper& paper);
void read_tax_form(const Prose& prose, Paper& paper);

// Two equal rows of one export are two purchases. In two exports they are one.
void mark_rows(Paper& bank_export);
// For Expense::mark.
std::string mark_of(std::string_view reference);

}  // namespace deskgate::tools::papers
