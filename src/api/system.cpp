#include "api/system.h"

namespace deskgate::api {
namespace {

constexpr std::int64_t kLongestName = 300;

Field limit_of(std::int64_t& limit, std::int64_t most) {
  return {"limit", &limit, "How many to list.", {.min = 1, .max = most}};
}

}  // namespace

Fields ListProcesses::fields() {
  return {{"sort", &sort, "What comes first.", {.choices = {"cpu", "memory"}}},
          {"query",
           &query,
           "Only processes with this pid, or with this text in their app's name, their own or their command.",
           {.max = kLongestName}},
          limit_of(limit, 500)};
}

Fields ListPorts::fields() {
  return {{"port", &port, "Only this port.", {.min = 1, .max = 65'535}}, limit_of(limit, 2'000)};
}

Fields ListContainers::fields() {
  return {{"all", &all, "Also those that are not running."}, limit_of(limit, 1'000)};
}

Fields GetAiSpace::fields() {
  return {limit_of(limit, 500)};
}

Fields GetStorage::fields() {
  return {{"path", &path, "An absolute path, or one under ~.", {.min = 1, .max = 4'000}},
          limit_of(limit, 100)};
}

Fields GetRecording::fields() {
  return {{"id", &id, "Leave it out for the list.", {.min = 1}}};
}

Fields QuitApp::fields() {
  return {{"app",
           &app,
           "Its id or name, in any letter case.",
           {.required = true, .min = 1, .max = kLongestName}}};
}

Fields StopProcess::fields() {
  return {{"pids", &pids, "The processes.", {.required = true, .min = 1, .max = 100}},
          {"tree", &tree, "Also all that they started."}};
}

Fields StopAgentSession::fields() {
  return {{"pid", &pid, "As list_agent_sessions gives it.", {.required = true, .min = 1}}};
}

Fields StopContainer::fields() {
  return {{"container",
           &container,
           "Its name, or the start of its id.",
           {.required = true, .min = 1, .max = kLongestName}}};
}

Fields StartRecording::fields() {
  return {{"seconds", &seconds, "For how long.", {.min = 1, .max = 86'400}}};
}

Fields MoveToTrash::fields() {
  return {{"paths",
           &paths,
           "Absolute paths, or ones under ~. A link goes itself, never its target.",
           {.required = true, .min = 1, .max = 200}}};
}

}  // namespace deskgate::api
