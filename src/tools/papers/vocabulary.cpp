#include "tools/papers/vocabulary.h"

#include <fmt/format.h>

#include <deque>

#include "base/pattern.h"
#include "tools/papers/languages.h"

namespace deskgate::tools::papers {
namespace {

std::string whole_words(const std::vector<std::string_view>& words) {
  return fmt::format(R"(\b(?:{})\b)", fmt::join(words, "|"));
}

RE2::Options longest_match() {
  RE2::Options options;
  options.set_longest_match(true);
  return options;
}

}  // namespace

const std::vector<Language>& languages() {
  static const std::vector<Language> kAll{english(), german(),  french(), spanish(),
                                          dutch(),   italian(), polish()};
  return kAll;
}

const Language& language_of(std::string_view plain) {
  static const std::deque<RE2> kWords = [] {
    std::deque<RE2> all;
    for (const Language& language : languages()) all.emplace_back(whole_words({language.common}));
    return all;
  }();
  std::vector<std::size_t> counts;
  counts.reserve(kWords.size());
  for (const RE2& words : kWords) counts.push_back(matches(plain, words).size());
  return languages()[std::ranges::max_element(counts) - counts.begin()];
}

const RE2& pattern(Term term) {
  static const std::deque<RE2> kPatterns = [] {
    std::deque<RE2> all;
    for (const auto& english : languages().front().terms) {
      std::vector<std::string_view> words;
      for (const Language& language : languages()) {
        const auto found = language.terms.find(english.first);
        if (found != language.terms.end()) words.push_back(found->second);
      }
      all.emplace_back(whole_words(words), longest_match());
    }
    return all;
  }();
  return kPatterns.at(static_cast<std::size_t>(term));
}

bool has(std::string_view plain, Term term) {
  return partial_match(plain, pattern(term));
}

bool is(std::string_view plain, Term term) {
  return full_match(plain, pattern(term));
}

std::vector<std::string_view> matches(std::string_view text, const RE2& wanted) {
  std::vector<std::string_view> found;
  re2::StringPiece match;
  for (std::size_t from = 0; wanted.Match(piece_of(text), from, text.size(), RE2::UNANCHORED, &match, 1);) {
    found.emplace_back(match.data(), match.size());
    from = static_cast<std::size_t>(match.data() - text.data()) + match.size();
  }
  return found;
}

int count_in(std::string_view word) {
  static const RE2 kNumeral(R"((\d\d?))");
  static const RE2 kWord("[a-z]+");
  if (int count = 0; full_match(word, kNumeral, &count)) return count;
  for (const Language& language : languages()) {
    const std::vector<std::string_view> words = matches(language.counts, kWord);
    if (const auto found = std::ranges::find(words, word); found != words.end())
      return static_cast<int>(found - words.begin()) + 1;
  }
  return 0;
}

std::string month_names(std::size_t month) {
  std::vector<std::string_view> names;
  for (const Language& language : languages()) names.push_back(language.months.at(month));
  return fmt::format("{}", fmt::join(names, "|"));
}

}  // namespace deskgate::tools::papers
