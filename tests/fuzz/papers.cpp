// A document's text, as the daemon recognises it.
#include "base/utf8.h"
#include "fuzz/target.h"
#include "tools/papers/paper.h"

namespace deskgate::fuzz {
namespace {

void read_papers(std::string_view input) {
  using namespace tools;
  const std::string text = utf8::scrub(std::string(input));
  const papers::Paper paper = papers::recognise({.text = text});
  require(papers::paper_from(parse_json(to_text(papers::to_json(paper)))) == paper,
          "a paper is stored whole");
  require(numbers::find_numbers(paper.issuer).empty(), "an issuer holds no sensitive number");
  for (const papers::Expense& expense : paper.expenses)
    require(numbers::find_numbers(expense.merchant).empty(), "a merchant holds no sensitive number");
}

}  // namespace
}  // namespace deskgate::fuzz

FUZZ_TARGET(deskgate::fuzz::read_papers)
