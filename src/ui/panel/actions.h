// Carries out what the user asks of the panel, the tray icon and the strip.
#pragma once

#include <QThreadPool>
#include <functional>
#include <stop_token>
#include <string>

#include "gate/controls.h"

namespace deskgate::ui {

class Actions final : public QObject {
 public:
  using Job = std::function<void()>;

  // `complain` is given the message of whatever fails, on the main thread.
  Actions(gate::Controls& controls, std::function<void(const std::string&)> complain)
      : controls_(controls), complain_(std::move(complain)) {}
  ~Actions() override { asking_.request_stop(); }

  gate::Controls& controls() const { return controls_; }

  void attempt(const Job& job);
  // For a job that may wait, as on the keyring.
  void attempt_in_background(Job job);

  // True also for a change that can no longer be made.
  bool loosens(const gate::Change& change) const;
  // One that loosens, with no person seen to ask for it, goes on a card instead.
  void make(const gate::Change& change, gate::Proof proof);

 private:
  gate::Controls& controls_;
  const std::function<void(const std::string&)> complain_;
  // Withdraws the card of the last change that needed one.
  std::stop_source asking_;
  QThreadPool workers_;
};

}  // namespace deskgate::ui
