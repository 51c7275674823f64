// The tools that find files, sum up papers and read documents.
#pragma once

#include "api/spec.h"

namespace deskgate::api {

DESKGATE_ENUM(PaperKind, passport, id_card, licence, insurance, lease, warranty, invoice, receipt,
              bank_export, tax_form);
DESKGATE_ENUM(FileType, pdf, document, spreadsheet, presentation, text, email, image, audio, video, archive,
              other);

// Which part of a long list to return.
struct Paging {
  std::int64_t limit = 100;
  std::int64_t offset = 0;
  Fields fields();
};

struct SearchFiles {
  static constexpr About about{
      .name = "search_files",
      .title = "Search files",
      .kind = Kind::read,
      .read_only = true,
      .description =
          "Finds the user's files by name, type, kind of paper, size and date, never by their text. Returns "
          "files[] of {path, size, modified, kind}, the newest first. A sensitive number in a name is "
          "masked; "
          "other tools take the masked path."};
  std::string query;
  std::optional<std::string> type;
  std::optional<std::string> kind;
  std::optional<std::string> folder;
  std::optional<std::int64_t> min_size;
  std::optional<std::int64_t> max_size;
  std::optional<std::string> modified_from;
  std::optional<std::string> modified_to;
  Paging paging{.limit = 50};
  Fields fields();
};

struct LifeAdmin {
  static constexpr About about{.name = "life_admin",
                               .title = "List personal papers",
                               .kind = Kind::read,
                               .read_only = true,
                               .description =
                                   "Lists passports, IDs, licences, insurance, leases and warranties, as "
                                   "papers[] of {path, kind, expires, "
                                   "sensitive}; what expires soon; and which other files hold which kinds of "
                                   "sensitive number. It never "
                                   "gives a number."};
  Paging paging;
  Fields fields();
};

struct Spending {
  static constexpr About about{
      .name = "spending",
      .title = "Sum up spending",
      .kind = Kind::read,
      .read_only = true,
      .description =
          "Lists what receipts, invoices and bank exports show, as items[] of {path, date, total, currency, "
          "merchant}, with sums by month, merchant and currency. Money received is negative. A purchase on "
          "several "
          "papers counts once. Files in needs_a_look are not, or not fully, in the sums."};
  std::optional<std::string> from;
  std::optional<std::string> to;
  Paging paging;
  Fields fields();
};

struct TaxPapers {
  static constexpr About about{
      .name = "tax_papers",
      .title = "List tax papers",
      .kind = Kind::read,
      .read_only = true,
      .description = "Lists tax forms, returns and assessments, as papers[] of {path, kind, year, issuer}."};
  std::optional<std::int64_t> year;
  Paging paging;
  Fields fields();
};

struct ReadDocument {
  static constexpr About about{
      .name = "read_document",
      .title = "Read a document",
      .kind = Kind::action,
      .read_only = true,
      .description =
          "Returns up to 20,000 characters of a document's text: PDF, scan, office file, e-mail or plain "
          "text. The "
          "user is asked every time, so try the summaries first, and request documents singly."};
  std::string path;
  std::int64_t offset = 0;
  Fields fields();
};

}  // namespace deskgate::api
