#include "platform/linux/atspi/cache.h"

#include <utility>

namespace deskgate::platform::atspi {

void Cache::fetch(Link& link) {
  owner_ = link.root().owner;
  Message reply = link.call({owner_, kCachePath}, {"org.a11y.atspi.Cache", "GetItems"});
  if (!reply.ok() || sd_bus_message_has_signature(reply.get(), "a((so)(so)(so)iiassusau)") <= 0) return;
  for (reply.enter(); reply.enter(); reply.leave()) {
    std::string path = reply.object().path;
    reply.skip();
    const Object parent = reply.object();
    const int index = reply.integer();
    Item& item = items_[path];
    item.is_listed = true;
    item.parent = parent.path;
    item.child_count = reply.integer();
    item.has_place = lists(reply, kComponent);
    item.name = reply.text();
    item.role = RoleId{reply.natural()};
    item.description = reply.text();
    item.states = {reply.bits()};
    items_[parent.path].claims.emplace_back(index, std::move(path));
  }
}

const Cache::Item* Cache::find(const Object& object) const {
  const auto found = object.owner == owner_ ? items_.find(object.path) : items_.end();
  return found != items_.end() && found->second.is_listed ? &found->second : nullptr;
}

std::optional<std::vector<Object>> Cache::children(const Item& item) const {
  if (std::cmp_not_equal(item.claims.size(), item.child_count)) return std::nullopt;
  std::vector<Object> children(item.claims.size());
  for (const auto& [index, path] : item.claims) {
    if (index < 0 || index >= item.child_count || !children[index].path.empty()) return std::nullopt;
    // GTK 4 puts an object between a stack and each of its pages here, and nowhere else.
    if (!items_.at(path).has_place) return std::nullopt;
    children[index] = {owner_, path};
  }
  return children;
}

}  // namespace deskgate::platform::atspi
