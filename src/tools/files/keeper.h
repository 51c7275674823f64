// Keeps an index for as long as Files is on and somebody uses it, and deletes it when Files is turned off.
#pragma once

#include "tools/files/access.h"
#include "tools/files/index.h"

namespace deskgate::tools::files {

class Keeper {
 public:
  // `sources` tell of changes to the rules and the folders.
  Keeper(const Access& access, Ports ports, std::initializer_list<Signal*> sources);

  // For a caller that has Files. Throws disabled if the switch is off.
  std::shared_ptr<const Index> index();
  // None while there is no index.
  std::optional<Progress> progress() const;
  // Raised when Files is next found to be off.
  std::stop_token until_off();
  const Access& access() const { return access_; }

 private:
  void keep(const std::stop_token& stop);
  void update(bool needed);

  const Access& access_;
  const Ports ports_;

  // Held while an index starts or stops, which the panel must not wait for.
  std::mutex updating_;
  bool destroyed_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any woken_;
  bool due_ = true;
  std::stop_source off_;
  std::shared_ptr<Index> index_;

  std::vector<Signal::Subscription> subscriptions_;
  std::jthread thread_;
};

}  // namespace deskgate::tools::files
