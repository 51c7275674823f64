#include "tools/system/processes/containers.h"

#include <fmt/ranges.h>

#include <set>

#include "api/system.h"
#include "base/text.h"
#include "tools/system/shared/json_path.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

constexpr std::int64_t kUsualGraceSeconds = 10;
constexpr std::int64_t kMostGraceSeconds = 3'600;
constexpr std::size_t kShortId = 12;

struct Container {
  std::string engine;
  std::string id;
  std::string name;
  std::string image;
  std::string state;
  std::string status;
  std::set<std::string> ports;

  bool is_up() const { return is_among(state, "running paused restarting"); }
};

// The body of a good answer, which is null if there is none.
json::value ask(Engines& engines, const Engines::Request& request, const std::stop_token& stop) {
  const Engines::Response response = engines.send(request, stop);
  if (response.status == 404) fail(Code::not_found, "The engine does not know {}.", request.path);
  if (response.status >= 400)
    fail(Code::failed, "The engine answered {}: {}", response.status, shorten(trim(response.body), 300));
  return response.body.empty() ? json::value() : parse_json(response.body);
}

// Beside "/db", a container has the name "/web/db" for each that links to it.
std::string name_in(const json::value& listed) {
  for (const json::value& entry : list_at(listed, "/Names")) {
    const std::string name = text_at(entry, "");
    if (name.find('/', 1) == std::string::npos) return name.substr(name.starts_with('/') ? 1 : 0);
  }
  return "";
}

Container container_in(const json::value& listed, const std::string& engine) {
  Container container{engine,
                      text_at(listed, "/Id"),
                      name_in(listed),
                      text_at(listed, "/Image"),
                      text_at(listed, "/State"),
                      text_at(listed, "/Status")};
  if (!is_word(container.id, "")) fail(Code::failed, "The engine listed a container with no proper id.");
  for (const json::value& port : list_at(listed, "/Ports")) {
    const std::int64_t outer = number_at(port, "/PublicPort");
    const std::string address = text_at(port, "/IP");
    container.ports.insert(fmt::format(
        "{}{}/{}", outer == 0 ? "" : fmt::format("{}:{}->", address.empty() ? "0.0.0.0" : address, outer),
        number_at(port, "/PrivatePort"), text_at(port, "/Type")));
  }
  return container;
}

struct Survey {
  std::vector<Container> containers;
  std::vector<std::string> engines;
  // What is wrong with each engine that is there.
  std::vector<std::string> troubles;

  Survey(Engines& from, const std::stop_token& stop) {
    const std::vector<std::string> addresses = from.addresses();
    for (const std::string& engine : addresses) {
      try {
        const json::value list = ask(from, {.engine = engine, .path = "/containers/json?all=1"}, stop);
        if (!list.is_array()) fail(Code::failed, "That is no Docker or Podman.");
        for (const json::value& listed : list.get_array()) add(container_in(listed, engine));
        engines.push_back(shown_command({engine}));
      } catch (const Failure& failure) {
        if (failure.code() != Code::not_found)
          troubles.push_back(fmt::format("{}: {}", shown_command({engine}), failure.what()));
      }
    }
    if (engines.empty() && troubles.empty()) {
      troubles.push_back(fmt::format(
          "No Docker or Podman engine is running at {}. Podman needs `systemctl --user start podman.socket`.",
          shown_command({fmt::format("{}", fmt::join(addresses, ", "))}, 1'000)));
    }
  }

  // One engine may be at two addresses.
  void add(Container container) {
    if (std::ranges::count(containers, container.id, &Container::id) == 0)
      containers.push_back(std::move(container));
  }
};

json::object list_containers(Engines& engines, const api::ListContainers& args, const std::stop_token& stop) {
  Survey survey(engines, stop);
  const std::size_t hidden =
      std::erase_if(survey.containers, [&](const Container& one) { return !args.all && !one.is_up(); });
  std::ranges::sort(survey.containers, {},
                    [](const Container& one) { return std::pair(!one.is_up(), one.name); });
  json::object report{{"engines", json::array(survey.engines.begin(), survey.engines.end())}};
  put_list(report, "containers", survey.containers, args.limit, [](const Container& one) {
    json::object container{{"name", one.name},
                           {"id", one.id.substr(0, kShortId)},
                           {"image", one.image},
                           {"state", one.state},
                           {"status", one.status}};
    put_list(container, "ports", one.ports, 30, std::identity());
    return container;
  });
  if (hidden > 0) survey.troubles.push_back(fmt::format("{} more not running: pass all.", hidden));
  if (!survey.troubles.empty()) report["note"] = fmt::format("{}", fmt::join(survey.troubles, " "));
  return report;
}

Container find_running(Engines& engines, const std::string& name, const std::stop_token& stop) {
  Survey survey(engines, stop);
  if (survey.engines.empty()) fail(Code::not_found, "{}", fmt::join(survey.troubles, " "));
  std::vector<Container>& found = survey.containers;
  const bool by_name = std::ranges::count(found, name, &Container::name) > 0;
  std::erase_if(found,
                [&](const Container& one) { return by_name ? one.name != name : !one.id.starts_with(name); });
  if (found.empty()) fail(Code::not_found, "There is no container `{}`. See list_containers.", name);
  if (found.size() > 1)
    fail(Code::invalid_params, "`{}` fits {} containers. Give the id that list_containers shows.", name,
         found.size());
  if (!found[0].is_up())
    fail(Code::invalid_params, "{} is not running: it is {}.", found[0].name, found[0].state);
  return found[0];
}

// Null if the container is gone.
json::value inspect(Engines& engines, const Container& container, const std::stop_token& stop) {
  try {
    return ask(engines,
               {.engine = container.engine, .path = fmt::format("/containers/{}/json", container.id)}, stop);
  } catch (const Failure& failure) {
    if (failure.code() != Code::not_found) throw;
    return nullptr;
  }
}

// A database may have been given minutes to save its data. A negative time stands for no limit.
std::chrono::seconds grace_of(const json::value& inspected) {
  const std::int64_t own = number_at(inspected, "/Config/StopTimeout");
  return std::chrono::seconds(own < 0 ? kMostGraceSeconds
                                      : std::clamp(own, kUsualGraceSeconds, kMostGraceSeconds));
}

api::Result stop_container(Engines& engines, gate::History& history, const Container& container,
                           std::chrono::seconds grace, const gate::Permit& permit) {
  const Deed deed(history, permit,
                  {.tool = std::string(api::StopContainer::about.name),
                   .title = "Stopped a container",
                   .target = fmt::format("{} ({})", container.name, container.image)});
  json::value after;
  try {
    ask(engines,
        {container.engine, true, fmt::format("/containers/{}/stop?t={}", container.id, grace.count()),
         grace + 50s},
        permit.stop());
    after = inspect(engines, container, permit.stop());
    if (flag_at(after, "/State/Running")) fail(Code::failed, "{} is running again.", container.name);
  } catch (const Failure& failure) {
    deed.abandon({failure.code(), failure.what(), Effect::unknown});
  }
  const std::string outcome = after.is_null()
                                  ? "Stopped and removed"
                                  : fmt::format("Exit code {}", number_at(after, "/State/ExitCode"));
  deed.conclude(outcome);
  return api::Result::of({{"stopped", container.name}, {"outcome", outcome}});
}

}  // namespace

void add_container_tools(gate::Toolbox& toolbox, Engines& engines, gate::History& history) {
  add_read<api::ListContainers>(toolbox, [&engines](const auto& args, const gate::Permit& permit) {
    return list_containers(engines, args, permit.stop());
  });
  toolbox.add<api::StopContainer>([&engines, &history](const api::StopContainer& args,
                                                       gate::Inquiry& inquiry) {
    inquiry.target = args.container;
    const Container container = find_running(engines, args.container, inquiry.stop);
    const json::value before = inspect(engines, container, inquiry.stop);
    const std::chrono::seconds grace = grace_of(before);
    gate::Notice notice{
        .title = "Stop the container " + container.name,
        .icon = "process-stop",
        .facts = {{"Image", container.image},
                  {"Status", container.status},
                  {"Ports",
                   container.ports.empty() ? "None" : fmt::format("{}", fmt::join(container.ports, ", "))},
                  {"Engine", container.engine}},
        .note =
            fmt::format("It is asked to end, and killed if it is still running after {} s.", grace.count())};
    if (flag_at(before, "/HostConfig/AutoRemove"))
      notice.warnings.emplace_back(
          "It was started with --rm: stopping it deletes it, with the files that it wrote.");
    const auto recheck = [&engines, container, started = text_at(before, "/State/StartedAt"),
                          stop = inquiry.stop] {
      const json::value now = inspect(engines, container, stop);
      if (!flag_at(now, "/State/Running") || text_at(now, "/State/StartedAt") != started) {
        fail(Code::stale, "{} stopped or restarted while the card was open.", container.name);
      }
    };
    return gate::Plan{.notice = std::move(notice),
                      .recheck = recheck,
                      .run = [&engines, &history, container, grace](gate::Permit permit) {
                        return stop_container(engines, history, container, grace, permit);
                      }};
  });
}

}  // namespace deskgate::tools::system
