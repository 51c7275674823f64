#include "cli/clients/jsonc.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <span>

#include "base/failure.h"
#include "base/text.h"
#include "cli/clients/text_file.h"

namespace deskgate::cli::clients {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::size_t kNone = std::string::npos;

// Where a value stands in the text. Boost.JSON keeps no positions, and refuses the half surrogates that
// JavaScript clients write into these files.
struct Node {
  std::string key;
  // Of the key, where there is one.
  std::size_t begin = 0;
  std::size_t value = 0;
  std::size_t end = 0;
  std::size_t comma = kNone;
  std::vector<Node> children;
};

[[noreturn]] void reject(std::string_view text, std::size_t at, std::string_view why) {
  fail(Code::invalid_params, "line {}: {}", std::ranges::count(text.substr(0, at), '\n') + 1, why);
}

class Scanner {
 public:
  explicit Scanner(std::string_view text)
      : text_(text), at_(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0) {}

  std::optional<Node> document() {
    skip();
    if (at_ == text_.size()) return std::nullopt;
    expect(next() == '{', "the file must hold one JSON object");
    Node root{.begin = at_};
    value(root, 0);
    expect(at_ == text_.size(), "there is more after the closing brace");
    return root;
  }

 private:
  char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  void expect(bool holds, std::string_view why) const {
    if (!holds) reject(text_, at_, why);
  }

  void skip() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(kBlanks, at_), text_.size());
      if (text_.substr(at_, 2) == "//") {
        at_ = text_.find_first_of("\r\n", at_);
      } else if (text_.substr(at_, 2) == "/*") {
        const std::size_t close = text_.find("*/", at_ + 2);
        expect(close != kNone, "this comment is not closed");
        at_ = close + 2;
      } else {
        return;
      }
    }
  }

  std::string_view quoted() {
    const std::size_t begin = at_++;
    for (; next() != '"'; at_ += next() == '\\' ? 2 : 1) {
      expect(next() != '\0' && next() != '\n', "this text has no closing quote");
    }
    return text_.substr(begin, ++at_ - begin);
  }

  void value(Node& node, std::size_t depth) {
    expect(depth <= kMostJsonDepth, "it is nested too deeply");
    node.value = at_;
    if (next() == '{' || next() == '[') {
      children(node, depth);
    } else if (next() == '"') {
      quoted();
    } else {
      at_ = std::min(text_.find_first_of(" \t\r\n,]}/", at_), text_.size());
      boost::system::error_code wrong;
      json::parse(text_.substr(node.value, at_ - node.value), wrong);
      expect(!wrong, "a JSON value is expected here; text goes in straight double quotes");
    }
    node.end = at_;
    skip();
  }

  void children(Node& node, std::size_t depth) {
    const char close = text_[at_++] == '{' ? '}' : ']';
    for (skip(); next() != close; skip()) {
      Node child{.key = std::to_string(node.children.size()), .begin = at_};
      if (close == '}') child.key = key();
      value(child, depth + 1);
      expect(next() == ',' || next() == close, "a comma or a closing bracket is missing before this");
      if (next() == ',') child.comma = at_++;
      node.children.push_back(std::move(child));
    }
    ++at_;
  }

  std::string key() {
    expect(next() == '"', "a key in straight double quotes, or a closing brace, is expected here");
    boost::system::error_code none_of_ours;
    const json::value name = json::parse(quoted(), none_of_ours);
    skip();
    expect(next() == ':', "a colon is missing after the key");
    ++at_;
    skip();
    return name.is_string() ? std::string(name.get_string()) : "";
  }

  std::string_view text_;
  std::size_t at_;
};

// The nodes from the root down the path, for as far as they exist.
std::vector<const Node*> descend(std::string_view text, const Node& root, const Jsonc::Path& path) {
  std::vector<const Node*> trail{&root};
  for (const std::string& key : path) {
    const Node* found = nullptr;
    for (const Node& child : trail.back()->children) {
      if (child.key != key) continue;
      if (found != nullptr) reject(text, child.begin, fmt::format("\"{}\" is there twice", key));
      found = &child;
    }
    if (found == nullptr) break;
    trail.push_back(found);
  }
  return trail;
}

// The blanks that begin the line which `at` is on.
std::string margin_at(std::string_view text, std::size_t at) {
  const std::size_t line = text.find_last_of("\r\n", at) + 1;
  return std::string(text.substr(line, text.find_first_not_of(" \t", line) - line));
}

// Writes values in the file's own manner.
class Writer {
 public:
  Writer(std::string& text, const Node& root) : text_(text), newline_(newline_of(text)) {
    if (!root.children.empty()) step_ = margin_at(text, root.children.front().begin);
    if (step_.empty()) step_ = "  ";
  }

  void replace(const Node& node, const json::value& value) {
    text_.replace(node.value, node.end - node.value, format(value, margin_at(text_, node.begin)));
  }

  // As the last of `parent`, and after any comment there.
  void insert(const Node& parent, const std::string& label, const json::value& value) {
    const Node* last = parent.children.empty() ? nullptr : &parent.children.back();
    const std::string outer = margin_at(text_, parent.value);
    const std::size_t close = parent.end - 1;
    const std::size_t at = text_.find_last_not_of(kBlanks, close - 1) + 1;
    const bool closes_on_own_line = text_.find_first_of("\r\n", at) < close;
    const std::string margin = last && closes_on_own_line ? margin_at(text_, last->begin) : outer + step_;

    std::string added = last && !closes_on_own_line ? ' ' + label + json::serialize(value)
                                                    : newline_ + margin + label + format(value, margin);
    if (last == nullptr && !closes_on_own_line) added += newline_ + outer;
    if (last != nullptr && last->comma != kNone) added += ',';
    text_.insert(at, added);
    if (last != nullptr && last->comma == kNone) text_.insert(last->end, ",");
  }

 private:
  std::string format(const json::value& value, const std::string& margin) const {
    std::string lines;
    const auto add = [&](const std::string& label, const json::value& item) {
      lines += (lines.empty() ? "" : ",") + newline_ + margin + step_ + label + format(item, margin + step_);
    };
    if (const json::object* object = value.if_object()) {
      for (const auto& [key, item] : *object) add(json::serialize(key) + ": ", item);
    } else if (value.is_array() && std::ranges::any_of(value.get_array(), &json::value::is_structured)) {
      for (const json::value& item : value.get_array()) add("", item);
    }
    if (lines.empty()) return json::serialize(value);
    lines += newline_ + margin;
    return value.is_object() ? '{' + lines + '}' : '[' + lines + ']';
  }

  std::string& text_;
  std::string newline_;
  std::string step_;
};

}  // namespace

json::value Jsonc::get(const Path& path) const {
  const std::optional<Node> root = Scanner(text_).document();
  const auto trail = root ? descend(text_, *root, path) : std::vector<const Node*>();
  if (trail.size() <= path.size()) return nullptr;
  const Node& node = *trail.back();
  json::parse_options options;
  options.allow_comments = options.allow_trailing_commas = true;
  boost::system::error_code wrong;
  json::value value = json::parse(text_.substr(node.value, node.end - node.value), wrong, {}, options);
  if (wrong)
    reject(text_, node.value, fmt::format("\"{}\" is not valid JSON: {}", node.key, wrong.message()));
  return value;
}

void Jsonc::set(const Path& path, const json::value& value) {
  std::optional<Node> root = Scanner(text_).document();
  if (!root) {
    const std::string newline(newline_of(text_));
    text_ += (text_.empty() || text_.ends_with('\n') ? "{}" : newline + "{}") + newline;
    root = Scanner(text_).document();
  }
  const std::vector<const Node*> trail = descend(text_, *root, path);
  const Node& deepest = *trail.back();
  const auto missing = std::span(path).subspan(trail.size() - 1);
  const auto nested = [&](std::size_t from) {
    json::value whole = value;
    for (std::size_t depth = missing.size(); depth > from; --depth) {
      whole = json::object{{missing[depth - 1], std::move(whole)}};
    }
    return whole;
  };
  Writer writer(text_, *root);
  if (missing.empty() || text_[deepest.value] == 'n') return writer.replace(deepest, nested(0));
  if (text_[deepest.value] != '{') {
    reject(text_, deepest.value, fmt::format("\"{}\" must be an object", deepest.key));
  }
  writer.insert(deepest, json::serialize(std::string_view(missing[0])) + ": ", nested(1));
}

void Jsonc::append(const Path& array, const json::value& item) {
  if (get(array).is_null()) set(array, json::array());
  const Node root = *Scanner(text_).document();
  const Node& node = *descend(text_, root, array).back();
  if (text_[node.value] != '[') reject(text_, node.value, fmt::format("\"{}\" must be a list", node.key));
  Writer(text_, root).insert(node, "", item);
}

void Jsonc::erase(Path path) {
  const std::optional<Node> root = Scanner(text_).document();
  const auto trail = root ? descend(text_, *root, path) : std::vector<const Node*>();
  if (trail.size() <= path.size()) return;
  const Node& node = *trail.back();
  const Node& parent = *trail[trail.size() - 2];

  const std::size_t end = node.comma == kNone ? node.end : node.comma + 1;
  const auto is_blank = [&](std::size_t from, std::size_t to) {
    return trim(std::string_view(text_).substr(from, to - from)).empty();
  };
  if (is_blank(parent.value + 1, node.begin) && is_blank(end, parent.end - 1)) {
    text_.erase(parent.value + 1, parent.end - parent.value - 2);
    path.pop_back();
    if (!path.empty()) erase(std::move(path));
    return;
  }
  // The line break before it may be what ends a comment, and then stays unless another follows.
  std::size_t begin = text_.find_last_not_of(kBlanks, node.begin - 1) + 1;
  const bool own_line = text_.find_first_of("\r\n", begin) < node.begin;
  if (own_line && !is_blank(end, std::min(text_.find_first_of("\r\n", end), text_.size())))
    begin = node.begin;
  if (node.comma != kNone) text_.erase(node.comma, 1);
  text_.erase(begin, node.end - begin);
  if (node.comma == kNone && &node != &parent.children.front()) text_.erase((&node - 1)->comma, 1);
}

}  // namespace deskgate::cli::clients
