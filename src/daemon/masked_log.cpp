#include "daemon/masked_log.h"

#include "tools/numbers/numbers.h"

namespace deskgate::daemon {
namespace {

void mask_texts(json::value& value) {
  if (const json::string* text = value.if_string()) {
    value = tools::numbers::mask_numbers(*text);
  } else if (json::array* items = value.if_array()) {
    for (json::value& item : *items) mask_texts(item);
  } else if (json::object* members = value.if_object()) {
    for (auto& member : *members) mask_texts(member.value());
  }
}

}  // namespace

void MaskedLog::write(json::object record) {
  for (const char* field : {"target", "details"}) {
    if (json::value* value = record.if_contains(field)) mask_texts(*value);
  }
  AuditFile::write(std::move(record));
}

}  // namespace deskgate::daemon
