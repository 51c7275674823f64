#include "tools/system/shared/json_path.h"

namespace deskgate::tools::system {
namespace {

const json::value& value_at(const json::value& root, std::string_view pointer) {
  static const json::value kMissing;
  json::error_code error;
  const json::value* found = root.find_pointer(pointer, error);
  return found != nullptr ? *found : kMissing;
}

}  // namespace

std::string text_at(const json::value& root, std::string_view pointer) {
  const json::string* text = value_at(root, pointer).if_string();
  return text != nullptr ? std::string(*text) : "";
}

std::int64_t number_at(const json::value& root, std::string_view pointer) {
  json::error_code error;
  return value_at(root, pointer).to_number<std::int64_t>(error);
}

bool flag_at(const json::value& root, std::string_view pointer) {
  return value_at(root, pointer) == json::value(true);
}

const json::array& list_at(const json::value& root, std::string_view pointer) {
  static const json::array kEmpty;
  const json::array* list = value_at(root, pointer).if_array();
  return list != nullptr ? *list : kEmpty;
}

}  // namespace deskgate::tools::system
