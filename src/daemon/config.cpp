#include "daemon/config.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <fstream>

#include "base/text.h"
#include "base/url.h"

namespace deskgate::daemon {
namespace {

constexpr std::uintmax_t kMostBytes = 1'000'000;
constexpr std::ptrdiff_t kMostDots = 10'000;
constexpr std::int64_t kMostSeconds = 86'400;
constexpr std::size_t kMostServerName = 32;

// One key of the file, with its value.
class Entry {
 public:
  using Readers = std::vector<std::pair<std::string_view, std::function<void(const Entry&)>>>;

  Entry(std::string name, const toml::node& node) : name_(std::move(name)), node_(node) {}

  void expect(bool holds, std::string_view what) const {
    if (!holds) refuse(fmt::format("`{}` must be {}", visible(name_), what));
  }

  bool flag() const {
    expect(node_.is_boolean(), "true or false");
    return node_.as_boolean()->get();
  }

  std::string text() const {
    expect(node_.is_string(), "a text in quotes");
    std::string text = node_.as_string()->get();
    expect(text.find('\0') == std::string::npos, "a text with no NUL in it");
    return text;
  }

  Duration seconds() const {
    const std::int64_t count = node_.is_boolean() ? 0 : node_.value_or(std::int64_t{0});
    expect(count >= 1 && count <= kMostSeconds, fmt::format("a whole number from 1 to {}", kMostSeconds));
    return std::chrono::seconds(count);
  }

  std::vector<std::string> texts() const {
    constexpr std::string_view kList = R"(a list of texts in quotes, like ["one", "two"])";
    expect(node_.is_array(), kList);
    std::vector<std::string> items;
    for (const toml::node& item : *node_.as_array()) {
      Entry(name_, item).expect(item.is_string(), kList);
      items.push_back(Entry(name_, item).text());
    }
    return items;
  }

  void each(const std::function<void(std::string_view key, const Entry&)>& read) const {
    expect(node_.is_table(), "a table");
    for (const auto& [key, value] : *node_.as_table()) {
      read(key.str(), Entry(fmt::format("{}{}{}", name_, name_.empty() ? "" : ".", key.str()), value));
    }
  }

  void read(const Readers& readers) const {
    each([&](std::string_view key, const Entry& entry) {
      std::vector<std::string_view> known;
      for (const auto& [name, reader] : readers) {
        if (name == key) return reader(entry);
        known.push_back(name);
      }
      entry.refuse(fmt::format("there is no key `{}`. The keys here are: {}", visible(entry.name_),
                               fmt::join(known, ", ")));
    });
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw toml::parse_error(why.c_str(), node_.source());
  }

  std::string name_;
  const toml::node& node_;
};

std::optional<Url> url_in(const std::string& text) {
  try {
    return Url::parse(text);
  } catch (const Failure&) {
    return std::nullopt;
  }
}

std::string read_listen(const Entry& entry) {
  std::string address = entry.text();
  const std::size_t colon = address.rfind(':');
  // Port 0 has the system pick one.
  const std::optional<Url> url = url_in("http://" + (address.ends_with(":0") ? address + '1' : address));
  const bool has_port = colon != std::string::npos && is_word(address.substr(colon + 1), "");
  entry.expect(address.empty() || (has_port && url && url->is_loopback()),
               R"(a loopback address with a port, like "127.0.0.1:7710", or "")");
  return address;
}

// A stray space would leave the app allowed, with nothing to show for it.
std::set<std::string> read_apps(const Entry& entry) {
  std::set<std::string> apps;
  for (const std::string& app : entry.texts()) apps.emplace(trim(app));
  entry.expect(!apps.contains(""), "a list of apps' ids or names");
  return apps;
}

bool is_rooted(std::string_view path) {
  return path.starts_with('/') || path.starts_with("~/") || path == "~";
}

std::set<std::string> read_folders(const Entry& entry) {
  std::set<std::string> folders;
  for (const std::string& folder : entry.texts()) {
    entry.expect(is_rooted(folder), "a list of paths that start with / or ~/");
    folders.insert(folder);
  }
  return folders;
}

std::string read_server(std::string_view name, const Entry& server) {
  json::object definition;
  const auto list = [&](const char* key) {
    return [&definition, key](const Entry& entry) {
      const std::vector<std::string> items = entry.texts();
      if (!items.empty()) definition[key] = json::array(items.begin(), items.end());
    };
  };
  const auto url = [&](const Entry& entry) {
    const std::optional<Url> address = url_in(entry.text());
    entry.expect(address.has_value(), "an http:// or https:// address");
    definition["url"] = address->text();
  };
  const auto cwd = [&](const Entry& entry) {
    entry.expect(is_rooted(entry.text()), "a path that starts with / or ~/");
    definition["cwd"] = entry.text();
  };
  const auto env = [&](const Entry& table) {
    table.each([&](std::string_view variable, const Entry& entry) {
      entry.expect(is_word(variable, "_") && variable.front() > '9', "named like LOG_LEVEL");
      definition.emplace("env", json::object()).first->value().get_object()[variable] = entry.text();
    });
  };
  server.read(
      {{"command", list("command")},
       {"url", url},
       {"saved_keys", list("saved_keys")},
       {"cwd", cwd},
       {"env", env},
       {"timeout_sec", [&](const Entry& entry) { definition["timeout_sec"] = entry.seconds() / 1s; }}});
  server.expect(definition.contains("command") != definition.contains("url"), "given a `command` or a `url`");
  server.expect(
      definition.contains("command") || (!definition.contains("cwd") && !definition.contains("env")),
      "given `cwd` and `env` only with a `command`");
  // Two underscores end the server's part of a tool's name.
  server.expect(is_word(name, "_-") && name.size() <= kMostServerName &&
                    name.find("__") == std::string::npos && !name.ends_with('_'),
                fmt::format("named with up to {} letters, digits, dashes and single inner underscores",
                            kMostServerName));
  return fmt::format("{} {}", name, to_text(definition));
}

Config read_table(const toml::table& table, Config config) {
  gate::Reach& reach = config.reach;
  const auto folders = [&](const Entry& entry) { reach.folders = read_folders(entry); };
  const auto server = [&](std::string_view name, const Entry& entry) {
    reach.servers.insert(read_server(name, entry));
  };
  Entry("", table).read({
      {"listen", [&](const Entry& entry) { config.listen = read_listen(entry); }},
      {"approval_timeout_sec", [&](const Entry& entry) { config.patience.approval = entry.seconds(); }},
      {"action_timeout_sec", [&](const Entry& entry) { config.patience.action = entry.seconds(); }},
      {"check_for_updates", [&](const Entry& entry) { config.check_for_updates = entry.flag(); }},
      {"deny_apps", [&](const Entry& entry) { reach.deny_apps = read_apps(entry); }},
      {"files",
       [&](const Entry& entry) {
         entry.read({{"folders", folders}});
       }},
      {"servers", [&](const Entry& entry) { entry.each(server); }},
  });
  return config;
}

}  // namespace

Config read_config(const std::filesystem::path& file, Config defaults) {
  // A link that leads nowhere is not "no file": the defaults would silently drop its deny_apps.
  std::error_code error;
  if (std::filesystem::symlink_status(file, error).type() == std::filesystem::file_type::not_found)
    return defaults;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) fail(Code::failed, "Cannot read {}: {}.", file.string(), error.message());
  if (size > kMostBytes) fail(Code::invalid_params, "{} is larger than {} bytes.", file.string(), kMostBytes);
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
    fail(Code::failed, "Cannot read {}: check its permissions.", file.string());
  }
  if (text.find('\0') != std::string::npos) {
    fail(Code::invalid_params, "{} is not UTF-8 text. If it is UTF-16, save it as UTF-8.", file.string());
  }
  // toml++ takes stack for each part of a dotted key, and sets no limit.
  if (std::ranges::count(text, '.') > kMostDots)
    fail(Code::invalid_params, "{} has more than {} dots.", file.string(), kMostDots);
  try {
    return read_table(toml::parse(text), std::move(defaults));
  } catch (const toml::parse_error& wrong) {
    fail(Code::invalid_params, "{}, line {}: {}.", file.string(), wrong.source().begin.line,
         wrong.description());
  }
}

}  // namespace deskgate::daemon
