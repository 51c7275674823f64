#include "gate/toolbox.h"

#include "base/text.h"

namespace deskgate::gate {

void Toolbox::add(Tool tool) {
  const std::scoped_lock lock(mutex_);
  own_.push_back(std::make_shared<const Tool>(std::move(tool)));
}

void Toolbox::shelve(ServerStatus status, std::vector<Tool> tools) {
  Shelf fresh{.status = std::move(status), .since = Time::clock::now()};
  fresh.status.tools = tools.size();
  for (Tool& tool : tools) fresh.tools.push_back(std::make_shared<const Tool>(std::move(tool)));

  std::unique_lock lock(mutex_);
  Shelf& shelf = shelves_[fresh.status.name];
  const bool same = std::ranges::equal(shelf.tools, fresh.tools, [](const auto& one, const auto& other) {
    return one->spec.fingerprint == other->spec.fingerprint;
  });
  shelf = std::move(fresh);
  lock.unlock();
  shelved_.notify_all();
  changes_.notify();
  if (!same) list_changes_.notify();
}

std::shared_ptr<const Tool> Toolbox::find(std::string_view name) const {
  std::unique_lock lock(mutex_);
  const auto shelf = shelves_.find(name.substr(0, name.find("__")));
  const bool is_own = shelf == shelves_.end() || shelf->first == name;
  if (!is_own) await_start(shelf->second, lock);
  for (const auto& tool : is_own ? own_ : shelf->second.tools) {
    if (tool->spec.name == name) return tool;
  }
  if (!is_own && shelf->second.status.state != ServerState::running) {
    fail(Code::not_found, "The server {} is {}. The user can see why with `deskgate servers`.", shelf->first,
         name_of(shelf->second.status.state));
  }
  fail(Code::not_found, "There is no tool `{}`. List the tools to see their names.", shorten(name, 100));
}

std::vector<api::Spec> Toolbox::specs() const {
  const std::scoped_lock lock(mutex_);
  std::vector<api::Spec> specs;
  const auto list = [&](const Tools& tools) {
    for (const auto& tool : tools) {
      if (tool->listed) specs.push_back(tool->spec);
    }
  };
  list(own_);
  for (const auto& [name, shelf] : shelves_) list(shelf.tools);
  return specs;
}

std::vector<api::Spec> Toolbox::settled_specs() const {
  std::unique_lock lock(mutex_);
  for (const auto& [name, shelf] : shelves_) await_start(shelf, lock);
  lock.unlock();
  return specs();
}

std::vector<ServerStatus> Toolbox::servers() const {
  const std::scoped_lock lock(mutex_);
  std::vector<ServerStatus> all;
  all.reserve(shelves_.size());
  for (const auto& [name, shelf] : shelves_) all.push_back(shelf.status);
  return all;
}

void Toolbox::await_start(const Shelf& shelf, std::unique_lock<std::mutex>& lock) const {
  shelved_.wait_until(lock, shelf.since + kTimeToStart,
                      [&] { return shelf.status.state != ServerState::starting; });
}

}  // namespace deskgate::gate
