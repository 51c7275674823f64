// Which kind of paper a document is: its title says, and other words must bear that out.
#include <algorithm>

#include "base/pattern.h"
#include "base/utf8.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

constexpr std::size_t kHeadCharacters = 8'000;
// In a title or a label.
constexpr std::ptrdiff_t kMostSpaces = 6;

struct Rule {
  // None for what looks like a purchase and is not: a quote, a payslip.
  std::optional<Kind> kind;
  Term title;
  Term signs;
};

// Of two that score the same, the first wins.
constexpr std::array<Rule, 12> kRules{{
    {Kind::tax_form, Term::tax_form, Term::tax_signs},
    {Kind::bank_export, Term::statement, Term::statement_signs},
    {std::nullopt, Term::no_purchase, Term::purchase_signs},
    {Kind::invoice, Term::credit_note, Term::purchase_signs},
    {Kind::receipt, Term::receipt, Term::purchase_signs},
    {Kind::invoice, Term::invoice, Term::purchase_signs},
    {Kind::licence, Term::licence, Term::identity_signs},
    {Kind::id_card, Term::id_card, Term::identity_signs},
    {Kind::passport, Term::passport, Term::identity_signs},
    {Kind::lease, Term::lease, Term::lease_signs},
    {Kind::warranty, Term::warranty, Term::warranty_signs},
    {Kind::insurance, Term::insurance, Term::insurance_signs},
}};

// The short cells near the top, in order.
std::vector<std::string_view> headings_of(std::string_view head) {
  static const RE2 kLine(R"(\S.*)");
  constexpr std::size_t kLines = 30;
  std::vector<std::string_view> lines = matches(head, kLine);
  lines.resize(std::min(lines.size(), kLines));
  std::vector<std::string_view> headings;
  for (const std::string_view line : lines) {
    std::ranges::copy_if(cells_of(line), std::back_inserter(headings), [](std::string_view cell) {
      return std::ranges::count(cell, ' ') <= kMostSpaces && !cell.starts_with("- ") && !cell.ends_with('.');
    });
  }
  return headings;
}

int signs_of(const Rule& rule, std::string_view head) {
  const std::vector<std::string_view> signs = matches(head, pattern(rule.signs));
  return static_cast<int>(std::set(signs.begin(), signs.end()).size());
}

// "Invoice", "Invoice no. 12" and "Acme invoice" name the paper. "Thanks for the invoice you sent" does not.
int weight_as_title(std::string_view heading, Term title) {
  static const RE2 kWord(R"(\b[a-z]{3,}\b)");
  if (!has(heading, title)) return 0;
  std::string rest(heading);
  RE2::GlobalReplace(&rest, pattern(title), "");
  const std::size_t others = matches(rest, kWord).size();
  const bool at_an_end = heading.starts_with(rest) || heading.ends_with(rest);
  return others == 0 ? 6 : others <= (at_an_end ? 3U : 2U) ? 4 : 0;
}

const Rule* rule_for(std::string_view head) {
  constexpr int kEnough = 5;
  constexpr int kMostSigns = 4;
  const std::vector<std::string_view> headings = headings_of(head);
  const Rule* best = nullptr;
  // The score, then how near the top the title is.
  std::pair<int, std::ptrdiff_t> most(kEnough, -std::ssize(headings) - 1);
  for (const Rule& rule : kRules) {
    const int signs = has(head, rule.title) ? signs_of(rule, head) : 0;
    if (signs < (rule.title == Term::statement ? 2 : 1)) continue;
    std::pair<int, std::ptrdiff_t> score(rule.kind && rule.title != Term::credit_note ? 1 : 0,
                                         -std::ssize(headings));
    for (std::ptrdiff_t at = 0; at < std::ssize(headings); ++at) {
      const int weight = weight_as_title(headings[at], rule.title);
      if (weight > 0) score = std::max(score, {weight + (at < 3 ? 1 : 0), -at});
    }
    score.first += std::min(signs, kMostSigns);
    if (score > most) std::tie(best, most) = std::pair(&rule, score);
  }
  return best;
}

// A note that adds something up has it in a sentence.
bool is_totals_label(std::string_view cell) {
  return std::ranges::count(cell, ' ') <= kMostSpaces &&
         (has(cell, Term::total) || has(cell, Term::amount_due) || has(cell, Term::subtotal));
}

// Till receipts have no title, and OCR often loses that of a licence.
Paper read_untitled(const Document& document, std::string_view head) {
  constexpr std::size_t kLongestReceipt = 5'000;
  static const RE2 kLicenceField(R"(\b(?:class|restrictions|endorsements)\b)");
  Paper paper;
  if (document.text.size() > kLongestReceipt) return paper;
  if (signs_of({.signs = Term::identity_signs}, head) >= 4 && partial_match(head, kLicenceField)) {
    paper.kind = Kind::licence;
    read_expiry(Prose(document), paper);
  } else if (signs_of({.signs = Term::purchase_signs}, head) >= 2 &&
             std::ranges::any_of(cells_of(head), is_totals_label)) {
    const Prose prose(document);
    if (prose.dates.in(prose.plain).empty() && !has(head, Term::tax)) return paper;
    paper.kind = Kind::receipt;
    read_purchase(prose, false, paper);
  }
  return paper;
}

Paper read_by_title(const Document& document) {
  const std::string head = plain(utf8::prefix(document.text, kHeadCharacters));
  const Rule* rule = rule_for(head);
  if (rule == nullptr) return read_untitled(document, head);
  if (rule->title == Term::statement) return read_statement(Prose(document));
  Paper paper{.kind = rule->kind};
  if (!paper.kind) return paper;
  const Prose prose(document);
  if (paper.kind == Kind::tax_form) {
    read_tax_form(prose, paper);
  } else if (rule->signs == Term::purchase_signs) {
    read_purchase(prose, rule->title == Term::credit_note, paper);
  } else {
    read_expiry(prose, paper);
  }
  return paper;
}

}  // namespace

Paper recognise(const Document& document) {
  const std::string& text = document.text;
  std::optional<Paper> paper = read_electronic_invoice(document.data.empty() ? text : document.data);
  if (!paper) paper = read_zone(utf8::prefix(text, kHeadCharacters));
  if (!paper) paper = read_bank_data(text);
  if (!paper) paper = read_bank_export(text);
  if (!paper) paper = read_by_title(document);
  paper->sensitive.merge(numbers::kinds_in(text));
  // These hold their own number, also where it could not be made out.
  for (const auto& [kind, number] : {std::pair(Kind::passport, numbers::Kind::passport),
                                     {Kind::id_card, numbers::Kind::id},
                                     {Kind::licence, numbers::Kind::licence}}) {
    if (paper->kind == kind) paper->sensitive.insert(number);
  }
  return *paper;
}

}  // namespace deskgate::tools::papers
