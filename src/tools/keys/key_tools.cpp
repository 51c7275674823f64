#include "tools/keys/key_tools.h"

#include <algorithm>
#include <array>

#include "api/keys.h"
#include "base/text.h"
#include "base/utf8.h"
#include "tools/masking/key_mask.h"
#include "tools/masking/secrets.h"

namespace deskgate::tools::keys {
namespace {

constexpr std::size_t kMostBodyBytes = 200'000;
constexpr std::size_t kMostHeaderBytes = 8'000;
constexpr std::size_t kMostUrlInHistory = 500;

// Each would send the request elsewhere, turn it into another, or bring an echo of the key back in a form
// that the mask cannot see.
constexpr std::array kReservedHeaders{"host",
                                      "forwarded",
                                      "x-forwarded-host",
                                      "x-original-url",
                                      "x-rewrite-url",
                                      "x-http-method",
                                      "x-http-method-override",
                                      "x-method-override",
                                      "connection",
                                      "content-length",
                                      "transfer-encoding",
                                      "upgrade",
                                      "te",
                                      "accept-encoding",
                                      "range"};

void check_header(const std::string& name, const std::string& value, const gate::SavedKey& key) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7F; };
  if (!is_word(name, "-_.") || std::ranges::any_of(value, is_control) ||
      name.size() + value.size() > kMostHeaderBytes) {
    fail(Code::invalid_params, "The header `{}` must be a name and one line, of at most {} bytes together.",
         shorten(name, 60), kMostHeaderBytes);
  }
  if (fold(name) == fold(key.header_with("").first) || std::ranges::count(kReservedHeaders, fold(name)) > 0) {
    fail(Code::invalid_params, "The header `{}` cannot be set. Leave it out.", name);
  }
}

json::object masked(const Web::Response& response, masking::KeyMask mask) {
  json::object headers;
  for (const auto& [name, value] : response.headers) {
    json::value& all = headers[fold(mask.apply(name))];
    all = all.is_null() ? mask.apply(value)
                        : fmt::format("{}, {}", all.get_string().c_str(), mask.apply(value));
  }
  json::object result{{"status", response.status}, {"headers", std::move(headers)}, {"body", ""}};
  if (response.body.find('\0') != std::string::npos) {
    result["left_out"] = "The body is not text, so the key could not be masked in it. Ask for a text format.";
  } else if (response.cut) {
    result["body"] = utf8::scrub(mask.feed(response.body));
    result["left_out"] =
        fmt::format("The body after {} bytes. Ask the server for a smaller page.", kMostBodyBytes);
  } else {
    result["body"] = utf8::scrub(mask.apply(response.body));
  }
  return result;
}

api::Result send(Web::Request request, const gate::SavedKey& key, const gate::Permit& permit,
                 const Parts& parts) {
  const std::string value = parts.keys.value_of(key, permit.stop());
  masking::KeyMask mask;
  mask.add(key.name, value);
  request.headers.push_back(key.header_with(value));
  permit.check();

  std::optional<std::int64_t> entry;
  if (request.method != "GET" && request.method != "HEAD" && request.method != "OPTIONS") {
    entry = parts.history.add(
        {.origin = permit.session().caller().name,
         .tool = std::string(api::HttpRequest::about.name),
         .title = fmt::format("Sent {} with the key {}", request.method, key.name),
         .target = shorten(masking::mask_secrets(mask.apply(request.url.text())), kMostUrlInHistory)});
  }
  const auto conclude = [&](std::string_view outcome) {
    if (entry) gate::try_to_conclude(parts.history, *entry, outcome);
  };
  try {
    const Web::Response response = parts.web.send(request, permit.stop());
    conclude(fmt::format("Status {}", response.status));
    return api::Result::of(masked(response, mask));
  } catch (const Failure& failure) {
    const Failure cause = permit.interruption().value_or(failure);
    conclude(failure.effect() == Effect::none ? "Not sent" : "No answer");
    throw Failure(cause.code(), mask.apply(cause.what()), failure.effect());
  }
}

gate::Plan plan_request(const api::HttpRequest& asked, gate::Inquiry& inquiry, const Parts& parts) {
  const Web::Request request{.method = asked.method,
                             .url = Url::parse(asked.url),
                             .headers = {asked.headers.begin(), asked.headers.end()},
                             .body = asked.body,
                             .most_body_bytes = kMostBodyBytes};
  const std::string address = request.url.text();
  inquiry.target =
      masking::mask_secrets(fmt::format("{} {}", asked.method, address.substr(0, address.find('?'))));
  const gate::SavedKey key = parts.keys.find(asked.saved_key);
  if (request.url.origin != key.origin) {
    fail(Code::blocked, "The key `{}` goes to {} and nowhere else.", key.name, key.origin);
  }

  gate::Notice notice{
      .title = fmt::format("Send {} with the key {}", asked.method, key.name),
      .target = address,
      .icon = "dialog-password",
      .facts = {{"Key goes to", key.origin}},
      .note = fmt::format("The agent does not see the key. This session, where offered, allows any {} there.",
                          asked.method)};
  for (const auto& [name, value] : request.headers) {
    check_header(name, value, key);
    notice.details.push_back({fmt::format("{}: {}", name, value)});
  }
  if (request.body) notice.details.insert(notice.details.begin(), {"Body: " + *request.body});

  return {.subject = gate::Subject{.id = fmt::format("key:{} {} {}", key.name, asked.method, key.origin),
                                   .name = key.name,
                                   .origin = key.secret_id},
          .key_setting = [key, parts] { return parts.keys.setting_of(key); },
          .notice = std::move(notice),
          .audit = {{"key", key.name}, {"body_bytes", asked.body.value_or("").size()}},
          .run = [request, key, parts](gate::Permit permit) { return send(request, key, permit, parts); }};
}

api::Result list(const gate::Keys& keys) {
  json::array listed;
  for (const gate::SavedKey& key : keys.all()) {
    json::object item{{"name", key.name}, {"origin", key.origin}};
    if (!key.env.empty()) item["env"] = key.env;
    listed.push_back(std::move(item));
  }
  return api::Result::of({{"keys", std::move(listed)}});
}

}  // namespace

void add_tools(gate::Toolbox& toolbox, const Parts& parts) {
  toolbox.add<api::ListSavedKeys>([parts](api::ListSavedKeys /*none*/, gate::Inquiry& /*inquiry*/) {
    return gate::Plan{.run = [parts](gate::Permit /*permit*/) { return list(parts.keys); }};
  });
  toolbox.add<api::HttpRequest>([parts](const api::HttpRequest& asked, gate::Inquiry& inquiry) {
    return plan_request(asked, inquiry, parts);
  });
}

}  // namespace deskgate::tools::keys
