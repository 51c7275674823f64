#include <gmock/gmock.h>

#include <set>

#include "api/apps.h"
#include "api/catalog.h"
#include "api/keys.h"
#include "api/reply.h"

namespace deskgate::api {
namespace {

using testing::HasSubstr;

struct Everything {
  bool flag = true;
  std::int64_t whole = 3;
  std::optional<std::int64_t> maybe;
  double real = 0;
  std::string text;
  std::optional<std::string> choice;
  std::vector<std::string> words;
  std::vector<std::int64_t> numbers;
  std::map<std::string, std::string> pairs;

  Fields fields() {
    return {{"flag", &flag, "F"},
            {"whole", &whole, "W", {.min = 1, .max = 5}},
            {"maybe", &maybe, "M"},
            {"real", &real, "R", {.max = 1}},
            {"text", &text, "T", {.required = true, .min = 1, .max = 2}},
            {"choice", &choice, "C", {.choices = {"a", "b"}}},
            {"words", &words, "L", {.max = 2, .choices = {"x"}}},
            {"numbers", &numbers, "N"},
            {"pairs", &pairs, "P", {.max = 1}}};
  }
};

template <class Args>
std::string fault_in(std::string_view arguments) {
  try {
    parse<Args>(parse_json(arguments));
  } catch (const Failure& failure) {
    EXPECT_EQ(failure.code(), Code::invalid_params);
    return failure.what();
  }
  return "none";
}

TEST(Fields, FillEveryKindOfMember) {
  const auto all = parse<Everything>(parse_json(R"({"flag": false, "whole": 5.0, "maybe": -7, "real": 0.5,
      "text": "ä👍", "choice": "b", "words": ["x"], "numbers": [1, 2], "pairs": {"k": "v"}})"));
  EXPECT_EQ(std::tuple(all.flag, all.whole, all.maybe, all.real, all.text, all.choice),
            std::tuple(false, 5, -7, 0.5, "ä👍", "b"));
  EXPECT_THAT(all.words, testing::ElementsAre("x"));
  EXPECT_THAT(all.numbers, testing::ElementsAre(1, 2));
  EXPECT_EQ(all.pairs.at("k"), "v");

  const auto least = parse<Everything>(parse_json(R"({"text": "a", "whole": null})"));
  EXPECT_EQ(std::tuple(least.flag, least.whole, least.maybe), std::tuple(true, 3, std::nullopt));
}

TEST(Fields, NameWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("flag": 1)", "`flag` must be true or false."},
      {R"("whole": 1.5)", "`whole` must be a whole number."},
      {R"("whole": "1")", "`whole` must be a whole number."},
      {R"("maybe": 1e30)", "`maybe` must be a whole number."},
      {R"("whole": 0)", "`whole` must be at least 1."},
      {R"("real": 1.5)", "`real` must be at most 1."},
      {R"("real": true)", "`real` must be a number."},
      {R"("text": 1)", "`text` must be a string."},
      {R"("text": "")", "`text` must have at least 1 character."},
      {R"("text": "abc")", "`text` must have at most 2 characters."},
      {R"("text": "\u0000")", "`text` must be free of NUL characters."},
      {R"("text": null)", "`text` is required."},
      {R"("choice": "c")", "`choice` must be one of: a, b."},
      {R"("words": "x")", "`words` must be a list."},
      {R"("words": ["x", "y"])", "`words[1]` must be one of: x."},
      {R"("words": ["x", "x", "x"])", "`words` must have at most 2 items."},
      {R"("pairs": [])", "`pairs` must be an object."},
      {R"("pairs": {"k": 1})", "`pairs.k` must be a string."},
      {R"("txet": 1)", "There is no argument `txet`. The arguments are: flag, whole,"}};
  for (const auto& [field, fault] : cases) {
    EXPECT_THAT(fault_in<Everything>(R"({"text": "a", )" + field + "}"), HasSubstr(fault));
  }
  EXPECT_EQ(fault_in<Everything>("[]"), "The arguments must be a JSON object.");
  EXPECT_THAT(fault_in<ListSavedKeys>(R"({"a": 1})"), HasSubstr("The arguments are: none."));
}

TEST(Fields, BecomeASchema) {
  EXPECT_EQ(schema(Everything().fields()), parse_json(R"({
    "type": "object", "additionalProperties": false, "required": ["text"], "properties": {
      "flag": {"type": "boolean", "default": true, "description": "F"},
      "whole": {"type": "integer", "minimum": 1, "maximum": 5, "default": 3, "description": "W"},
      "maybe": {"type": "integer", "description": "M"},
      "real": {"type": "number", "maximum": 1, "description": "R"},
      "text": {"type": "string", "minLength": 1, "maxLength": 2, "description": "T"},
      "choice": {"type": "string", "enum": ["a", "b"], "description": "C"},
      "words": {"type": "array", "maxItems": 2, "items": {"type": "string", "enum": ["x"]}, "description": "L"},
      "numbers": {"type": "array", "items": {"type": "integer"}, "description": "N"},
      "pairs": {"type": "object", "additionalProperties": {"type": "string"}, "description": "P"}}})"));
}

TEST(Catalog, SuitsEveryClient) {
  std::set<std::string> names;
  for (const Spec& tool : catalog()) {
    EXPECT_THAT(tool.name, testing::MatchesRegex("[a-z0-9_]{1,40}"));
    EXPECT_TRUE(names.insert(tool.name).second) << tool.name;
    EXPECT_EQ(tool.input_schema.at("type"), "object");
    EXPECT_THAT(tool.description, testing::EndsWith("."));
  }
  EXPECT_THAT(names,
              testing::IsSupersetOf({"list_apps", "batch", "run_command", "http_request", "request_rule"}));
}

TEST(Result, OfAnObjectHasItAsTextToo) {
  const Result result = Result::of({{"a", 1}});
  EXPECT_EQ(result.text, R"({"a":1})");
  EXPECT_EQ(result.structured, json::object({{"a", 1}}));
}

TEST(HttpRequest, HasABodyOnlyWhereItsMethodCan) {
  EXPECT_THAT(fault_in<HttpRequest>(R"({"saved_key": "k", "url": "u", "body": ""})"),
              HasSubstr("GET request has no"));
  EXPECT_EQ(fault_in<HttpRequest>(R"({"saved_key": "k", "url": "u", "body": "", "method": "PUT"})"), "none");
}

TEST(Batch, ReadsEveryAction) {
  const auto batch = parse<Batch>(parse_json(R"({"app": "a", "actions": [
      {"action": "click", "x": 1, "y": 2, "count": 2}, {"action": "type", "text": "t"},
      {"action": "press_key", "keys": "tab"}, {"action": "scroll", "dy": -3},
      {"action": "drag", "index": 4, "to_name": "n", "to_role": "r"}, {"action": "wait_for", "text": "w"}]})"));
  ASSERT_EQ(batch.actions.size(), 6);
  EXPECT_EQ(std::get<Click>(batch.actions[0]).target.y, 2);
  EXPECT_EQ(std::get<Type>(batch.actions[1]).text, "t");
  EXPECT_EQ(std::get<PressKey>(batch.actions[2]).keys, "tab");
  EXPECT_EQ(std::get<Scroll>(batch.actions[3]).dy, -3);
  EXPECT_EQ(std::get<Drag>(batch.actions[4]).from.index, 4);
  EXPECT_EQ(std::get<Drag>(batch.actions[4]).to.role, "r");
  EXPECT_EQ(std::get<WaitFor>(batch.actions[5]).timeout_sec, 10);
}

TEST(Batch, IsCheckedWhole) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"7", "`action` must be one of: click, type,"},
      {R"({"action": "batch"})", "`action` must be one of"},
      {R"({"action": "click"})", "Say where"},
      {R"({"action": "click", "index": 1, "app": "other"})", "There is no argument `app`"},
      {R"({"action": "click", "x": 1})", "`x` and `y` go together"},
      {R"({"action": "click", "index": 1, "role": "r"})", "`role` goes with `name`"},
      {R"({"action": "click", "index": 1, "x": 1, "y": 1})", "Give only one"},
      {R"({"action": "type", "text": "t", "index": 1, "name": "n"})", "Give only one"},
      {R"({"action": "scroll"})", "Say how far"},
      {R"({"action": "drag", "index": 1})", "Say where: give `to_index`"},
      {R"({"action": "set_value", "value": 1})", "Say which element"},
      {R"({"action": "set_value", "index": 1, "value": []})", "`value` must be a string"}};
  for (const auto& [last, fault] : cases) {
    EXPECT_THAT(
        fault_in<Batch>(R"({"app": "a", "actions": [{"action": "click", "index": 1}, )" + last + "]}"),
        HasSubstr("Action 2: " + fault));
  }
  for (const json::value& actions :
       {json::value(1), json::value(json::array()), json::value(json::array(101))}) {
    EXPECT_THAT(fault_in<Batch>(to_text({{"app", "a"}, {"actions", actions}})),
                HasSubstr("1 to 100 actions"));
  }
}

TEST(SetValue, TakesAScalarAsPeopleWriteIt) {
  for (const auto& [given, text] :
       {std::pair("100.0", "100"), {"0.25", "0.25"}, {"-3", "-3"}, {"true", "true"}, {R"("1E2")", "1E2"}}) {
    const auto arguments = parse_json(fmt::format(R"({{"app": "a", "index": 1, "value": {}}})", given));
    EXPECT_EQ(parse<InApp<SetValue>>(arguments).step.value, text);
  }
  EXPECT_THAT(fault_in<InApp<Click>>(R"({"app": "a"})"), HasSubstr("Say where"));
}

}  // namespace
}  // namespace deskgate::api
