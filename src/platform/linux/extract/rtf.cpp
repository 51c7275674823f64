

#include <set>
#include <vector>

#include "base/pattern.h"
#include "platform/linux/extract/formats.h"

namespace deskgate::platform::formats {
namespace {

class Rtf {
 public:
  std::string read(std::string_view bytes) {
    static const RE2 kToken(
        R"(\\([a-zA-Z]+)(-?\d{1,9})? ?|\\'([[:xdigit:]]{2})|\\((?s:.))|([{}])|[\r\n]+|([^\\{}\r\n]+))",
        RE2::Latin1);
    rest_ = piece_of(bytes);
    std::string word;
    std::string number;
    std::string hex;
    std::string symbol;
    std::string brace;
    std::string run;
    while (RE2::Consume(&rest_, kToken, &word, &number, &hex, &symbol, &brace, &run)) {
      if (brace == "{") groups_.push_back(groups_.back());
      if (brace == "}" && groups_.size() > 1) groups_.pop_back();
      if (!word.empty()) obey(word, number.empty() ? 0 : std::stoi(number));
      if (!symbol.empty()) obey(symbol, 0);
      add_bytes(hex.empty() ? run : std::string(1, static_cast<char>(std::stoi(hex, nullptr, 16))));
    }
    add_text("");
    return text_;
  }

 private:
  struct Group {
    bool hidden = false;
    // How many bytes stand in for a \u character.
    std::size_t stand_ins = 1;
  };

  void obey(const std::string& word, int number) {
    static const std::set<std::string_view> kUnseen{"*",    "fonttbl", "colortbl", "stylesheet",
                                                    "info", "pict",    "objdata",  "fldinst"};
    static const std::map<std::string_view, std::string_view> kSigns{
        {"par", "\n"},   {"line", "\n"},     {"row", "\n"},     {"page", "\n"},  {"sect", "\n"},
        {"\n", "\n"},    {"\r", "\n"},       {"tab", "\t"},     {"cell", "\t"},  {"~", " "},
        {"_", "-"},      {"endash", "–"},    {"emdash", "—"},   {"bullet", "•"}, {"lquote", "‘"},
        {"rquote", "’"}, {"ldblquote", "“"}, {"rdblquote", "”"}};
    Group& group = groups_.back();
    group.hidden |= kUnseen.contains(word);
    if (word == "ansicpg" && number > 0) encoding_ = "cp" + std::to_string(number);
    if (word == "uc") group.stand_ins = std::max(number, 0);
    if (word == "bin") rest_.remove_prefix(std::min<std::size_t>(std::max(number, 0), rest_.size()));
    if (group.hidden) return;
    if (word == "\\" || word == "{" || word == "}") add_bytes(word);
    if (const auto sign = kSigns.find(word); sign != kSigns.end()) add_text(sign->second);
    if (word != "u") return;
    if (!bytes_.empty()) add_text("");
    units_ += {static_cast<char>(number >> 8), static_cast<char>(number)};
    skip_ = group.stand_ins;
  }

  void add_bytes(std::string_view bytes) {
    const std::size_t skipped = std::min(skip_, bytes.size());
    skip_ -= skipped;
    if (!groups_.back().hidden) bytes_ += bytes.substr(skipped);
  }

  // One character can take several bytes, or two \u, so they are decoded in runs.
  void add_text(std::string_view text) {
    text_.append(decode(units_, "UTF-16BE")).append(decode(bytes_, encoding_)).append(text);
    units_.clear();
    bytes_.clear();
  }

  re2::StringPiece rest_;
  std::vector<Group> groups_{1};
  std::string encoding_ = "cp1252";
  std::size_t skip_ = 0;
  std::string units_;
  std::string bytes_;
  std::string text_;
};

}  // namespace

std::string rtf_text(std::string_view bytes) {
  return Rtf().read(bytes);
}

}  // namespace deskgate::platform::formats
