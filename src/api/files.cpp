#include "api/files.h"

namespace deskgate::api {

Fields Paging::fields() {
  return {{"limit", &limit, "How many to list.", {.min = 1, .max = 5'000}},
          {"offset", &offset, "How many to skip.", {.min = 0, .max = 100'000'000}}};
}

Fields SearchFiles::fields() {
  return Fields{
             {"query",
              &query,
              "Words that the name must all have, in any case. A word with * or ? must fit the whole name.",
              {.max = 500}},
             {"type", &type, "The type of file.", {.choices = names_of<FileType>()}},
             {"kind",
              &kind,
              "The kind of paper, which is recognised by content.",
              {.choices = names_of<PaperKind>()}},
             {"folder", &folder, "Only under this folder.", {.min = 1, .max = 4'000}},
             {"min_size", &min_size, "In bytes.", {.min = 0}},
             {"max_size", &max_size, "In bytes.", {.min = 0}},
             {"modified_from",
              &modified_from,
              "The first day, month or year, in UTC: 2026-03-15, 2026-03 or 2026.",
              {.max = 10}},
             {"modified_to", &modified_to, "The last one.", {.max = 10}}} +
         paging.fields();
}

Fields LifeAdmin::fields() {
  return paging.fields();
}

Fields Spending::fields() {
  return Fields{{"from", &from, "The first day, month or year: 2026-03-15, 2026-03 or 2026.", {.max = 10}},
                {"to", &to, "The last one.", {.max = 10}}} +
         paging.fields();
}

Fields TaxPapers::fields() {
  return Fields{{"year", &year, "The tax year. Default: all.", {.min = 1900, .max = 2199}}} + paging.fields();
}

Fields ReadDocument::fields() {
  return {{"path", &path, "As a search or a summary gave it.", {.required = true, .min = 1, .max = 4'000}},
          {"offset", &offset, "The character to start at.", {.min = 0}}};
}

}  // namespace deskgate::api
