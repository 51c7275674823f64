#include "platform/linux/atspi/registry.h"

#include "base/failure.h"

namespace deskgate::platform::atspi {

// IsEnabled makes apps offer their trees. ScreenReaderEnabled would start a screen reader talking.
void Registry::connect() {
  trees_.clear();
  bus_.reset();
  address_.clear();
  std::optional<Bus> session = Bus::open_session();
  if (!session) return;
  const Object launcher{"org.a11y.Bus", "/org/a11y/bus"};
  session->send(launcher, {"org.a11y.Bus", "GetAddress"}, [&](Message& reply) { address_ = reply.text(); });
  session->send(
      launcher, {"org.freedesktop.DBus.Properties", "Set", "ssv"}, [](Message&) {}, "org.a11y.Status",
      "IsEnabled", "b", 1);
  session->run();
  bus_ = Bus::open(address_, Bus::Peer::daemon);
}

void Registry::refresh() {
  if (!bus_ || !bus_->is_open()) connect();
  if (!bus_) return;
  std::vector<Object> roots;
  bus_->send({"org.a11y.atspi.Registry", kRootPath}, kGetChildren,
             [&](Message& reply) { roots = reply.objects(); });
  if (!bus_->run()) return;
  std::map<std::string, std::shared_ptr<Tree>> trees;
  for (const Object& root : roots) {
    const auto known = trees_.find(root.owner);
    trees[root.owner] = known != trees_.end()
                            ? known->second
                            : std::make_shared<Tree>(address_, root.owner, pid_of(*bus_, root.owner));
  }
  trees_ = std::move(trees);
}

std::vector<apps::Pid> Registry::processes() {
  const std::scoped_lock lock(mutex_);
  // A bus that has restarted shows as closed only when it is next used. With none, apps work by screenshot.
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      refresh();
      break;
    } catch (const Failure&) {
      bus_.reset();
    }
  }
  std::vector<apps::Pid> pids;
  pids.reserve(trees_.size());
  for (const auto& [owner, tree] : trees_) pids.push_back(tree->pid());
  return pids;
}

std::vector<std::shared_ptr<apps::Tree>> Registry::trees(apps::Pid pid) {
  const auto known = [&] {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<apps::Tree>> trees;
    for (const auto& [owner, tree] : trees_) {
      if (tree->pid() == pid) trees.push_back(tree);
    }
    return trees;
  };
  if (auto trees = known(); !trees.empty()) return trees;
  processes();
  return known();
}

}  // namespace deskgate::platform::atspi
