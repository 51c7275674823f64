#include "tools/masking/key_mask.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/bytes.h"
#include "base/text.h"

namespace deskgate::tools::masking {
namespace {

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    replaced.append(text, done, at - done).append(to);
  }
  if (done == 0) return text;
  return replaced.append(text, done);
}

// Spells each byte by `format`, except letters, digits and those in `kept`, if there are any to keep.
std::string spell(std::string_view value, fmt::format_string<int> format, std::string_view kept) {
  std::string spelled;
  for (const char byte : value) {
    const bool keep = !kept.empty() && is_word({&byte, 1}, kept);
    spelled += keep ? std::string(1, byte) : fmt::format(format, static_cast<int>(byte));
  }
  return spelled;
}

std::set<std::string> forms_of(std::string_view value) {
  const std::string plain(value);
  const std::string in_json = replace_all(replace_all(plain, "\\", "\\\\"), "\"", "\\\"");
  std::string in_html = plain;
  for (const auto& [from, to] : {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
    in_html = replace_all(in_html, from, to);
  }
  std::set<std::string> forms{plain,
                              in_json,
                              replace_all(in_json, "/", "\\/"),
                              in_html,
                              spell(value, "%{:02X}", "-._~"),
                              spell(value, "%{:02x}", "-._~"),
                              spell(value, "%{:02X}", "-._~/"),
                              spell(value, "{:02X}", ""),
                              spell(value, "{:02x}", "")};
  // In base64 it depends on where the value starts. The characters at its ends also hold its neighbours'
  // bits.
  for (std::size_t before = 0; before < 3; ++before) {
    const std::size_t first = (before * 8 + 5) / 6;
    const std::size_t last = (before + value.size()) * 8 / 6;
    const std::string encoded = base64(std::string(before, ' ') + plain).substr(first, last - first);
    forms.insert({encoded, replace_all(replace_all(encoded, "+", "-"), "/", "_")});
  }
  return forms;
}

}  // namespace

void KeyMask::add(std::string_view name, std::string_view value) {
  for (const std::string& form : forms_of(value)) forms_.push_back({form, fmt::format("[key {}]", name)});
  std::ranges::sort(forms_, std::greater(), [](const Form& form) { return form.text.size(); });
}

std::string KeyMask::apply(std::string text) const {
  for (const Form& form : forms_) text = replace_all(std::move(text), form.text, form.mask);
  return text;
}

std::string KeyMask::feed(std::string_view piece) {
  std::string text = apply(std::move(held_.append(piece)));
  std::size_t doubtful = 0;
  for (const Form& form : forms_) {
    for (std::size_t size = std::min(text.size(), form.text.size()); size > doubtful; --size) {
      if (text.ends_with(std::string_view(form.text).substr(0, size))) {
        doubtful = size;
        break;
      }
    }
  }
  held_ = text.substr(text.size() - doubtful);
  text.resize(text.size() - doubtful);
  return text;
}

std::string KeyMask::finish() {
  return std::exchange(held_, {});
}

}  // namespace deskgate::tools::masking
