// As much of libxml2 as the formats need. Names are local: they have no prefix.
#pragma once

#include <libxml/tree.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace deskgate::platform::formats {

class Node {
 public:
  explicit Node(const xmlNode* node) : node_(node) {}

  bool is_text() const { return node_->type == XML_TEXT_NODE || node_->type == XML_CDATA_SECTION_NODE; }
  // Empty unless it is an element.
  std::string_view name() const;
  // Of two with one name, the one that has a prefix.
  std::string attribute(std::string_view name) const;
  // Those that have no prefix.
  std::vector<std::pair<std::string_view, std::string>> attributes() const;
  // All the text in it.
  std::string text() const;
  std::vector<Node> children() const;
  // The outermost elements of that name below it.
  std::vector<Node> all(std::string_view name) const;

 private:
  const xmlNode* node_;
};

class Tree {
 public:
  // Neither loads anything from outside the bytes.
  static Tree of_xml(std::string_view bytes);
  static Tree of_html(std::string_view utf8);

  Node root() const { return Node(xmlDocGetRootElement(document_.get())); }

 private:
  explicit Tree(xmlDoc* document);
  std::shared_ptr<xmlDoc> document_;
};

}  // namespace deskgate::platform::formats
