// The formats in which banks hand statements to programs: OFX, ISO 20022's CAMT, and SWIFT's MT940.
#include <fmt/core.h>

#include "base/pattern.h"
#include "base/text.h"
#include "tools/papers/money.h"
#include "tools/papers/readers.h"

namespace deskgate::tools::papers {
namespace {

// As the formats write them.
struct Booking {
  std::string date;
  std::string amount;
  bool received = false;
  std::string currency;
  std::string party;
};

// Each part from one match of `start` up to the next.
std::vector<std::string_view> records_in(std::string_view text, const RE2& start) {
  std::vector<std::string_view> records = matches(text, start);
  for (std::size_t at = 0; at < records.size(); ++at) {
    records[at] = {records[at].begin(), at + 1 < records.size() ? records[at + 1].begin() : text.end()};
  }
  return records;
}

std::string field_in(std::string_view record, const RE2& field) {
  std::string value;
  partial_match(record, field, &value);
  return std::string(trim(value));
}

// Version 1 is SGML with no closing tags, and version 2 XML.
std::vector<Booking> ofx_bookings(std::string_view text) {
  const auto tag = [](const char* name) {
    return fmt::format(R"((?i)<{}>\s*(?:<!\[CDATA\[)?([^<\n\]]*))", name);
  };
  static const RE2 kStatement("(?i)<CURDEF>|<OFX>");
  static const RE2 kStart("(?i)<STMTTRN>");
  static const RE2 kCurrency(tag("CURDEF"));
  static const RE2 kOwnCurrency(R"((?i)<CURRENCY>[^/]*?(?:</CURRATE>\s*)?<CURSYM>\s*(\w*))");
  static const RE2 kDate(R"((?i)<DTPOSTED>\s*(\d{8}))");
  static const RE2 kAmount(tag("TRNAMT"));
  static const RE2 kName(tag("NAME"));
  static const RE2 kMemo(tag("MEMO"));
  std::vector<Booking> bookings;
  for (const std::string_view statement : records_in(text, kStatement)) {
    const std::string usual = field_in(statement, kCurrency);
    for (const std::string_view record : records_in(statement, kStart)) {
      const std::string own = field_in(record, kOwnCurrency);
      std::string party = field_in(record, kName);
      if (party.empty()) party = field_in(record, kMemo);
      RE2::GlobalReplace(&party, "&amp;", "&");
      bookings.push_back(
          {field_in(record, kDate), field_in(record, kAmount), true, own.empty() ? usual : own, party});
    }
  }
  return bookings;
}

// From lines of "Path/To/Element: value". An entry's sum comes first in it.
std::vector<Booking> camt_bookings(std::string_view text) {
  static const RE2 kStart("/Ntry/Amt: ");
  static const RE2 kAmount("^/Ntry/Amt: (.*)");
  static const RE2 kCurrency("/Ntry/Amt/@Ccy: (.*)");
  static const RE2 kDirection("/Ntry/CdtDbtInd: (.*)");
  static const RE2 kStatus("/Ntry/Sts(?:/Cd)?: (.*)");
  static const RE2 kDate("/Ntry/(?:Bookg|Val)Dt/Dt(?:Tm)?: (.*)");
  static const RE2 kCreditor("/RltdPties/Cdtr(?:/Pty)?/Nm: (.*)");
  static const RE2 kDebtor("/RltdPties/Dbtr(?:/Pty)?/Nm: (.*)");
  static const RE2 kRemark("/(?:RmtInf/Ustrd|AddtlNtryInf): (.*)");
  std::vector<Booking> bookings;
  for (const std::string_view record : records_in(text, kStart)) {
    if (const std::string status = field_in(record, kStatus); !status.empty() && status != "BOOK") continue;
    const bool received = field_in(record, kDirection) == "CRDT";
    const std::string party = field_in(record, received ? kDebtor : kCreditor);
    bookings.push_back({field_in(record, kDate), field_in(record, kAmount), received,
                        field_in(record, kCurrency), party.empty() ? field_in(record, kRemark) : party});
  }
  return bookings;
}

std::vector<Booking> mt940_bookings(std::string_view text) {
  static const RE2 kStatement("(?m)^:60[FM]:");
  static const RE2 kCurrency(R"(^:60.:[CD]\d{6}([A-Z]{3}))");
  static const RE2 kStart("(?m)^:61:");
  // "R" reverses an earlier booking.
  static const RE2 kLine(R"(^:61:(\d{6})(?:\d{4})?(R?[CD])[A-Z]?(\d+,\d*))");
  // German banks number the details, and Dutch ones name them.
  static const RE2 kParty(R"((?:\?32|/NAME/)([^?/:]*))");
  static const RE2 kDetails(R"(:86:(.*))");
  std::vector<Booking> bookings;
  for (const std::string_view statement : records_in(text, kStatement)) {
    for (const std::string_view record : records_in(statement, kStart)) {
      Booking booking{.currency = field_in(statement, kCurrency)};
      std::string direction;
      partial_match(record, kLine, &booking.date, &direction, &booking.amount);
      std::string unwrapped(record);
      std::erase(unwrapped, '\n');
      booking.party = field_in(unwrapped, kParty);
      if (booking.party.empty()) booking.party = field_in(record, kDetails);
      booking.date.insert(0, "20");
      booking.amount += '0';
      booking.received = direction == "C" || direction == "RD";
      bookings.push_back(std::move(booking));
    }
  }
  return bookings;
}

}  // namespace

std::optional<Paper> read_bank_data(std::string_view text) {
  static const RE2 kOfx(R"((?i)^\s*(?:OFXHEADER:|<\?xml[^>]*>\s*<\?OFX|<OFX>))");
  static const RE2 kCamt(R"(^Document/BkToCstmr)");
  static const RE2 kMt940(R"((?m)^:60[FM]:[CD]\d{6}[A-Z]{3}\d)");
  static const RE2 kPadding(R"(^([-+]?)0+(\d))");
  const std::string_view head = text.substr(0, 2000);
  const auto read = partial_match(head, kOfx)     ? ofx_bookings
                    : partial_match(head, kCamt)  ? camt_bookings
                    : partial_match(head, kMt940) ? mt940_bookings
                                                  : nullptr;
  if (read == nullptr) return std::nullopt;
  Paper paper{.kind = Kind::bank_export};
  const Dates dates("", "");
  for (const auto& [written, sum, received, currency, party] : read(text)) {
    const std::vector<WrittenDate> date = dates.in(written);
    // None of these formats groups thousands.
    std::string bare = sum;
    RE2::Replace(&bare, kPadding, R"(\1\2)");
    const std::optional<Cents> amount = amount_of(bare, sum.find('.') != std::string::npos ? '.' : ',');
    if (date.empty() || date[0].iso.empty() || !amount) {
      paper.doubt = "A booking is left out: its date or sum cannot be read.";
      continue;
    }
    paper.expenses.push_back(
        {date[0].iso, received ? -*amount : *amount, currency_named(plain(currency)), name_from(party)});
  }
  mark_rows(paper);
  return paper;
}

}  // namespace deskgate::tools::papers
