#include "api/fields.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json/value_from.hpp>

#include "base/failure.h"
#include "base/text.h"
#include "base/utf8.h"

namespace deskgate::api {
namespace {

constexpr std::size_t kMostQuotedCharacters = 60;
// The texts in a list are names and paths.
constexpr std::int64_t kMostItemCharacters = 4'096;

// Reads one value into the member that a slot points to.
class Reader {
 public:
  Reader(std::string_view name, const Limits& limits, const json::value& value)
      : name_(name), limits_(limits), value_(value) {}

  void operator()(bool* member) const {
    expect(value_.is_bool(), "true or false");
    *member = value_.get_bool();
  }

  void operator()(std::int64_t* member) const {
    boost::system::error_code error;
    *member = value_.to_number<std::int64_t>(error);
    expect(!error, "a whole number");
    bound(static_cast<double>(*member), "be", "");
  }

  void operator()(double* member) const {
    expect(value_.is_number(), "a number");
    *member = value_.to_number<double>();
    bound(*member, "be", "");
  }

  void operator()(std::string* member) const {
    expect(value_.is_string(), "a string");
    *member = value_.get_string();
    // A NUL would cut the text short in a path, a command or a bus message, after the card showed it whole.
    expect(member->find('\0') == std::string::npos, "free of NUL characters");
    bound(static_cast<double>(utf8::length(*member)), "have", "character");
    if (!limits_.choices.empty() && std::ranges::count(limits_.choices, *member) == 0) {
      fail(Code::invalid_params, "`{}` must be one of: {}.", name_, fmt::join(limits_.choices, ", "));
    }
  }

  template <class T>
  void operator()(std::optional<T>* member) const {
    (*this)(&member->emplace());
  }

  template <class T>
  void operator()(std::vector<T>* member) const {
    expect(value_.is_array(), "a list");
    bound(static_cast<double>(value_.get_array().size()), "have", "item");
    const Limits each{
        .max = std::is_same_v<T, std::string> ? std::optional(kMostItemCharacters) : std::nullopt,
        .choices = limits_.choices};
    member->clear();
    for (const json::value& item : value_.get_array()) {
      const std::string name = fmt::format("{}[{}]", name_, member->size());
      Reader(name, each, item)(&member->emplace_back());
    }
  }

  void operator()(std::map<std::string, std::string>* member) const {
    expect(value_.is_object(), "an object");
    bound(static_cast<double>(value_.get_object().size()), "have", "item");
    for (const auto& [key, item] : value_.get_object()) {
      Reader(fmt::format("{}.{}", name_, shorten(key, kMostQuotedCharacters)), {}, item)(&(*member)[key]);
    }
  }

  void operator()(const Custom& custom) const { custom.read(value_); }

 private:
  void expect(bool holds, std::string_view what) const {
    if (!holds) fail(Code::invalid_params, "`{}` must be {}.", name_, what);
  }

  void bound(double amount, std::string_view verb, std::string_view unit) const {
    const auto refuse = [&](std::string_view side, std::int64_t limit) {
      fail(Code::invalid_params, "`{}` must {} at {} {}.", name_, verb, side,
           unit.empty() ? std::to_string(limit) : count_of(limit, unit));
    };
    if (limits_.min && amount < static_cast<double>(*limits_.min)) refuse("least", *limits_.min);
    if (limits_.max && amount > static_cast<double>(*limits_.max)) refuse("most", *limits_.max);
  }

  std::string_view name_;
  const Limits& limits_;
  const json::value& value_;
};

// Describes the member that a slot points to. A null member has no default.
class Describer {
 public:
  explicit Describer(const Limits& limits) : limits_(limits) {}

  json::object operator()(const bool* member) const { return with_default({{"type", "boolean"}}, member); }

  json::object operator()(const std::int64_t* member) const {
    return with_default(bounded("integer", "minimum", "maximum"), member);
  }

  json::object operator()(const double* member) const {
    return with_default(bounded("number", "minimum", "maximum"), member);
  }

  json::object operator()(const std::string* member) const {
    json::object schema = bounded("string", "minLength", "maxLength");
    for (const std::string_view choice : limits_.choices) {
      json::value& choices = schema["enum"];
      (choices.is_null() ? choices.emplace_array() : choices.get_array()).emplace_back(choice);
    }
    return with_default(std::move(schema), member);
  }

  template <class T>
  json::object operator()(const std::optional<T>* /*member*/) const {
    return (*this)(static_cast<const T*>(nullptr));
  }

  template <class T>
  json::object operator()(const std::vector<T>* /*member*/) const {
    json::object schema = bounded("array", "minItems", "maxItems");
    schema["items"] = Describer({.choices = limits_.choices})(static_cast<const T*>(nullptr));
    return schema;
  }

  json::object operator()(const std::map<std::string, std::string>* /*member*/) const {
    return {{"type", "object"}, {"additionalProperties", {{"type", "string"}}}};
  }

  json::object operator()(const Custom& custom) const { return custom.schema(); }

 private:
  json::object bounded(std::string_view type, std::string_view min, std::string_view max) const {
    json::object schema{{"type", type}};
    if (limits_.min) schema[min] = *limits_.min;
    if (limits_.max) schema[max] = *limits_.max;
    return schema;
  }

  template <class T>
  static json::object with_default(json::object schema, const T* member) {
    if (member != nullptr && *member != T{}) schema["default"] = json::value_from(*member);
    return schema;
  }

  const Limits& limits_;
};

}  // namespace

Fields operator+(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void read(const Fields& fields, const json::value& arguments) {
  if (!arguments.is_object()) fail(Code::invalid_params, "The arguments must be a JSON object.");
  for (const auto& given : arguments.get_object()) {
    if (std::ranges::count(fields, std::string_view(given.key()), &Field::name) > 0) continue;
    std::vector<std::string_view> known;
    for (const Field& field : fields) known.push_back(field.name);
    fail(Code::invalid_params, "There is no argument `{}`. The arguments are: {}.",
         shorten(given.key(), kMostQuotedCharacters),
         known.empty() ? "none" : fmt::to_string(fmt::join(known, ", ")));
  }
  for (const Field& field : fields) {
    const json::value* value = arguments.get_object().if_contains(field.name);
    if (value != nullptr && !value->is_null()) {
      std::visit(Reader(field.name, field.limits, *value), field.slot);
    } else if (field.limits.required) {
      fail(Code::invalid_params, "`{}` is required.", field.name);
    }
  }
}

json::object schema(const Fields& fields) {
  json::object properties;
  json::array required;
  for (const Field& field : fields) {
    json::object property = std::visit(Describer(field.limits), field.slot);
    property["description"] = field.description;
    properties[field.name] = std::move(property);
    if (field.limits.required) required.emplace_back(field.name);
  }
  json::object object{
      {"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
  if (!required.empty()) object["required"] = std::move(required);
  return object;
}

}  // namespace deskgate::api
