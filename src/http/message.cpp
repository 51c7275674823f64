#include "http/message.h"

#include <boost/json/parse.hpp>

#include "mcp/message.h"

namespace deskgate::http {
namespace {

unsigned status_of(Code code) {
  static const std::map<Code, unsigned> kStatuses{
      {Code::invalid_params, 400}, {Code::unauthorized, 401}, {Code::not_found, 404},
      {Code::stale, 409},          {Code::user_active, 409},  {Code::busy, 429},
      {Code::failed, 500},         {Code::unsupported, 501},  {Code::no_display, 503},
      {Code::timeout, 504},        {Code::unresponsive, 504}};
  // The rest are the user's refusals. Expiry is one too: clients repeat a request that got 408.
  const auto found = kStatuses.find(code);
  return found != kStatuses.end() ? found->second : 403;
}

}  // namespace

std::string_view Headers::get(std::string_view name) const {
  const auto found = find(name);
  return found != end() ? std::string_view(found->second) : "";
}

Response json_response(std::string body, unsigned status) {
  return {.status = status, .headers = {{"content-type", "application/json"}}, .body = std::move(body)};
}

Response error_response(const Failure& failure, unsigned status) {
  json::object body;
  body["error"] = {
      {"code", name_of(failure.code())}, {"message", failure.what()}, {"effect", name_of(failure.effect())}};
  Response response = json_response(to_text(body), status != 0 ? status : status_of(failure.code()));
  if (response.status == 401) response.headers["www-authenticate"] = "Bearer";
  return response;
}

Failure failure_of(const Response& response) {
  boost::system::error_code not_json;
  const json::value body = json::parse(response.body, not_json);
  const auto field = [&](std::string_view name) {
    return mcp::text_of(mcp::member(mcp::member(body, "error"), name));
  };
  const std::optional<Code> code = named<Code>(field("code"));
  if (!code) {
    return {Code::failed, fmt::format("The answer, with HTTP status {}, is not deskgate's.", response.status),
            Effect::unknown};
  }
  return {*code, std::string(field("message")), named<Effect>(field("effect")).value_or(Effect::unknown)};
}

}  // namespace deskgate::http
