#pragma once

#include "gate/rulebook.h"
#include "store/database.h"

namespace deskgate::store {

class Rules : public gate::Rulebook {
 public:
  explicit Rules(Database& database) : database_(database) {}

  gate::Settings settings() override;
  void set_settings(const gate::Settings& settings) override;

  std::optional<gate::Rule> rule(gate::CallerId caller, std::string_view tool) override;
  void set_rule(std::optional<gate::CallerId> caller, std::string_view tool,
                std::optional<gate::Rule> rule) override;
  std::vector<gate::ToolRule> rules() override;

  void define(std::string_view tool, std::string_view fingerprint) override;
  bool runs_commands(std::string_view tool) override;
  void set_runs_commands(std::string_view tool, bool runs) override;

  gate::Grant grant(gate::CallerId caller, const gate::Subject& subject) override;
  void remember(gate::CallerId caller, const gate::Subject& subject, gate::Grant grant) override;
  std::vector<gate::Remembered> remembered() override;

  std::optional<gate::Standing> standing(gate::CallerId caller) override;
  std::vector<gate::Standing> callers() override;
  void set_stopped(gate::CallerId caller, bool stopped) override;
  void set_trusted(gate::CallerId caller, bool trusted) override;

 private:
  Database& database_;
};

}  // namespace deskgate::store
