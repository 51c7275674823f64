#pragma once

#include "tools/system/shared/watchdog.h"
#include "ui/panel/actions.h"

namespace deskgate::ui {

// Gets a report off the main thread, one at a time. Nothing more is heard of one that is replaced, or whose
// fetcher is gone.
class Fetcher {
 public:
  using Work = std::function<json::value(const tools::system::Watcher&)>;
  using Show = std::function<void(const json::value&)>;
  using Tell = std::function<void(const std::string&)>;

  explicit Fetcher(Actions& actions) : actions_(actions) {}
  Fetcher(const Fetcher&) = delete;
  ~Fetcher() { current_.request_stop(); }

  // `tell` hears of progress, and of a failure.
  void fetch(Work work, Show show, Tell tell) {
    std::exchange(current_, {}).request_stop();
    const std::stop_token stop = current_.get_token();
    const auto post = [&actions = actions_, stop](const auto& deliver, const auto& news) {
      QMetaObject::invokeMethod(&actions, [=] {
        if (!stop.stop_requested()) deliver(news);
      });
    };
    actions_.attempt_in_background(
        [post, stop, work = std::move(work), show = std::move(show), tell = std::move(tell)] {
          try {
            post(show, work({stop, [&](std::string_view progress) { post(tell, std::string(progress)); }}));
          } catch (const std::exception& error) {
            post(tell, std::string(error.what()));
          }
        });
  }

 private:
  Actions& actions_;
  std::stop_source current_;
};

}  // namespace deskgate::ui
