#include "cli/output.h"

#include <gtest/gtest.h>
#include <unicode/uchar.h>

#include "base/utf8.h"

namespace deskgate::cli {
namespace {

TEST(Printable, EscapesWhateverUnicodeSaysIsAControlOrInvisible) {
  for (UChar32 point = 0; point <= UCHAR_MAX_VALUE; ++point) {
    const bool hidden = (U_GET_GC_MASK(point) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 ||
                        u_hasBinaryProperty(point, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
    if (!hidden || point == '\n' || point == '\t') continue;
    const std::string text = utf8::encode(std::u32string(1, static_cast<char32_t>(point)));
    ASSERT_TRUE(printable(text).starts_with("\\u")) << point;
    ASSERT_EQ(parse_json('"' + printable(text) + '"').as_string(), text);
  }
  EXPECT_EQ(printable("é\t日本\n\xFF"), "é\t日本\n\uFFFD");
}

TEST(Table, KeepsEachRowOnOneLine) {
  const json::value rows =
      parse_json(R"([{"a": "x\ny\u001b", "b": true, "c": ""}, {"a": "é          z", "b": 2}])");
  EXPECT_EQ(table(rows.as_array(), {"a", "c", "b"}),
            "A              B\n"
            "x\\ny\\u001b     yes\n"
            "é⟨10 spaces⟩z  2\n");
}

}  // namespace
}  // namespace deskgate::cli
