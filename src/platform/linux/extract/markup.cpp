// HTML, and XML that is data.

#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "platform/linux/extract/formats.h"
#include "platform/linux/extract/xml.h"

namespace deskgate::platform::formats {
namespace {

std::string on_one_line(std::string text) {
  static const RE2 kSpace(R"(\s+)");
  RE2::GlobalReplace(&text, kSpace, " ");
  return text;
}

void write_html(Node node, bool verbatim, std::string& text) {
  static const std::set<std::string_view> kUnseen{"script", "style", "head", "template", "noscript"};
  static const std::set<std::string_view> kBlocks{
      "p",     "div", "br", "li", "tr", "h1",      "h2",      "h3",     "h4",     "h5",         "h6",
      "table", "pre", "hr", "dt", "dd", "section", "article", "header", "footer", "blockquote", "address"};
  const auto at_start = [&] { return text.empty() || text.back() == '\n' || text.back() == '\t'; };
  const auto end_line = [&] {
    text.erase(text.find_last_not_of(" \t") + 1);
    if (!at_start()) text += '\n';
  };
  if (node.is_text()) {
    const std::string words = verbatim ? node.text() : on_one_line(node.text());
    text +=
        !verbatim && words.starts_with(' ') && (at_start() || text.back() == ' ') ? words.substr(1) : words;
  }
  if (kUnseen.contains(node.name())) return;
  if (kBlocks.contains(node.name()) && !text.ends_with('\t')) end_line();
  for (const Node child : node.children()) write_html(child, verbatim || node.name() == "pre", text);
  if (kBlocks.contains(node.name())) end_line();
  if (node.name() == "td" || node.name() == "th") {
    // A cell that holds one paragraph stays on its row.
    if (text.ends_with('\n') && node.all("p").size() + node.all("div").size() == 1) text.pop_back();
    if (!text.ends_with('\n')) text += '\t';
  }
}

void write_xml(Node node, const std::string& path, std::string& text) {
  for (const Node child : node.children()) {
    if (!child.name().empty()) write_xml(child, path + "/" + std::string(child.name()), text);
    const std::string value = child.is_text() ? on_one_line(child.text()) : "";
    if (!trim(value).empty()) text.append(path).append(": ").append(trim(value)).append("\n");
    check_size(text.size());
  }
  for (const auto& [name, value] : node.attributes()) {
    check_size(text.append(path)
                   .append("/@")
                   .append(name)
                   .append(": ")
                   .append(on_one_line(value))
                   .append("\n")
                   .size());
  }
}

}  // namespace

std::string html_text(std::string_view bytes) {
  static const RE2 kDeclared(R"((?i)<meta[^>]+charset=["']?([\w-]+))", RE2::Latin1);
  std::string encoding;
  partial_match(bytes.substr(0, 4096), kDeclared, &encoding);
  // UTF-8 shows by itself, also where the page was saved as something else since.
  return html_text_of_utf8(decode(bytes, fold(encoding).starts_with("utf") ? "" : encoding));
}

std::string html_text_of_utf8(std::string_view html) {
  std::string text;
  if (!trim(html).empty()) write_html(Tree::of_html(html).root(), false, text);
  return text;
}

std::string xml_text(std::string_view bytes) {
  const Tree tree = Tree::of_xml(bytes);
  std::string text;
  write_xml(tree.root(), std::string(tree.root().name()), text);
  return text;
}

}  // namespace deskgate::platform::formats
