#include "platform/linux/extract/xml.h"

#include <libxml/HTMLparser.h>

#include "base/failure.h"

namespace deskgate::platform::formats {
namespace {

std::string_view view_of(const xmlChar* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

}  // namespace

std::string_view Node::name() const {
  return node_->type == XML_ELEMENT_NODE ? view_of(node_->name) : "";
}

std::string Node::attribute(std::string_view name) const {
  std::string value;
  for (const xmlAttr* one = node_->properties; one != nullptr; one = one->next) {
    if (view_of(one->name) == name && one->children != nullptr && (value.empty() || one->ns != nullptr))
      value = view_of(one->children->content);
  }
  return value;
}

std::vector<std::pair<std::string_view, std::string>> Node::attributes() const {
  std::vector<std::pair<std::string_view, std::string>> all;
  for (const xmlAttr* one = node_->properties; one != nullptr; one = one->next) {
    if (one->ns == nullptr && one->children != nullptr)
      all.emplace_back(view_of(one->name), view_of(one->children->content));
  }
  return all;
}

std::string Node::text() const {
  if (is_text()) return std::string(view_of(node_->content));
  std::string text;
  for (const Node child : children()) text += child.text();
  return text;
}

std::vector<Node> Node::children() const {
  std::vector<Node> nodes;
  // Not into an entity, which can stand for any amount of text.
  if (node_->type != XML_ELEMENT_NODE) return nodes;
  for (const xmlNode* child = node_->children; child != nullptr; child = child->next)
    nodes.emplace_back(child);
  return nodes;
}

std::vector<Node> Node::all(std::string_view name) const {
  std::vector<Node> found;
  for (const Node child : children()) {
    const std::vector<Node> inner = child.name() == name ? std::vector{child} : child.all(name);
    found.insert(found.end(), inner.begin(), inner.end());
  }
  return found;
}

Tree::Tree(xmlDoc* document) : document_(document, xmlFreeDoc) {
  if (xmlDocGetRootElement(document) == nullptr)
    fail(Code::failed, "The file is damaged: its markup cannot be read.");
}

Tree Tree::of_xml(std::string_view bytes) {
  return Tree(xmlReadMemory(bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr,
                            XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_COMPACT));
}

Tree Tree::of_html(std::string_view utf8) {
  return Tree(htmlReadMemory(utf8.data(), static_cast<int>(utf8.size()), nullptr, "UTF-8",
                             HTML_PARSE_NONET | HTML_PARSE_RECOVER | HTML_PARSE_NOERROR |
                                 HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC));
}

}  // namespace deskgate::platform::formats
