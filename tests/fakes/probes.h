// A World with one tool of each kind, named after it, that does nothing but show what the gate does.
#pragma once

#include "fakes/world.h"

namespace deskgate::fakes {

template <api::Kind kind>
struct Probe {
  static inline const api::About about{
      .name = name_of(kind), .title = "Probe", .kind = kind, .read_only = kind == api::Kind::read};

  // An app's name, and its publisher.
  std::string target = "editor";
  std::string origin = "debian";
  std::string text;

  api::Fields fields() { return {{"target", &target}, {"origin", &origin}, {"text", &text}}; }
};

struct Probes : World {
  std::atomic<int> runs = 0;
  std::function<void()> recheck;
  std::function<void(const gate::Permit& permit, const std::string& text)> work;

  Probes() {
    using enum api::Kind;
    add<read>(), add<app>(), add<tool>(), add<action>(), add<command>(), add<key>();
  }

  // Starts a call, and returns once its card is up.
  std::future<api::Reply> start_waiting(gate::Call call) {
    user.answers(std::nullopt);
    auto reply = start(std::move(call));
    user.wait_for_card();
    return reply;
  }

  // Starts a call, and returns once it runs. It goes on until it is interrupted.
  std::future<api::Reply> start_running(gate::Call call) {
    work = [](const gate::Permit& permit, const std::string& /*text*/) { permit.sleep(20s); };
    const int before = runs;
    auto reply = start(std::move(call));
    if (!eventually([&] { return runs > before; })) throw std::runtime_error("The call never ran");
    return reply;
  }

  void click(gate::Answer answer, gate::Proof proof = gate::Proof::person) {
    approvals.answer(user.wait_for_card().id, answer, proof);
  }

  void change(const gate::Change& change) { controls.apply(change, gate::Proof::person); }

  // "decision outcome" of the audit log's last line.
  std::string logged() const {
    const json::object line = log.lines().back();
    return fmt::format("{} {}", line.at("decision").as_string().c_str(),
                       line.at("outcome").as_string().c_str());
  }

 private:
  template <api::Kind kind>
  void add() {
    toolbox.add<Probe<kind>>([this](const Probe<kind>& probe, gate::Inquiry& inquiry) {
      inquiry.target = probe.target;
      gate::Plan plan{.notice = {.target = probe.target, .details = {{probe.text}}},
                      .audit = {{"characters", probe.text.size()}},
                      .recheck = recheck};
      if (kind == api::Kind::app) plan.subject = {"app:" + probe.target, probe.target, probe.origin};
      plan.run = [this, probe](gate::Permit permit) {
        const auto job = work;
        ++runs;
        if (job) job(permit, probe.text);
        return api::Result{.text = "done"};
      };
      return plan;
    });
  }
};

}  // namespace deskgate::fakes
