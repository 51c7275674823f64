#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace deskgate::tools::masking {

// Replaces the values of known keys with "[key NAME]": as they are, and as JSON, URLs, HTML, base64 and
// hexadecimal spell them.
class KeyMask {
 public:
  void add(std::string_view name, std::string_view value);

  std::string apply(std::string text) const;

  // For text that comes in pieces. Holds back an end that could be the start of a value.
  std::string feed(std::string_view piece);
  // What was held back, once the text is known to be whole.
  std::string finish();

 private:
  struct Form {
    std::string text;
    std::string mask;
  };

  // The longest first, since one may hold another.
  std::vector<Form> forms_;
  std::string held_;
};

}  // namespace deskgate::tools::masking
