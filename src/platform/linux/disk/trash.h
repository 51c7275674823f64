// The Trash of the freedesktop.org specification. An item is only ever renamed, never copied.
#pragma once

#include "tools/system/storage/ports.h"

namespace deskgate::platform {

class Trash : public tools::system::Trash {
 public:
  using Path = std::filesystem::path;

  // `data` is the user's XDG data folder.
  explicit Trash(Path data) : data_(std::move(data)) {}

  std::unique_ptr<tools::system::HeldItem> hold(const Path& path) override;
  bool holds(const Path& slot) override;
  void restore(const Path& slot, const Path& original) override;
  void forget(const Path& slot) override;
  void erase(const Path& slot) override;

 private:
  const Path data_;
};

}  // namespace deskgate::platform
