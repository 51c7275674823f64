// Everything that the user can change in the rules, each said once for the panel and the command line.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "gate/keys.h"
#include "gate/rulebook.h"
#include "gate/toolbox.h"

namespace deskgate::gate {
namespace change {

struct Pause {
  bool paused = true;
};
// The switch "Let agents use this computer".
struct Enable {
  bool on = true;
};
struct Files {
  bool on = true;
};
struct SetLevel {
  Level level = Level::standard;
};
// With no rule, the default holds again. With no caller it is for every caller, and replaces their own.
struct SetRule {
  std::string tool;
  std::optional<Rule> rule;
  std::optional<CallerId> caller;
};
// An Always or an Always deny, by the id of its subject.
struct Forget {
  CallerId caller = Caller::kUnidentified;
  std::string subject;
};
struct TrustToAsk {
  CallerId caller = Caller::kUnidentified;
  bool trusted = true;
};
struct SetKey {
  std::string name;
  Rule setting = Rule::ask;
};
// Whether one caller has Files. It is remembered as an Always or an Always deny of kFilesSubject.
struct GiveFiles {
  CallerId caller = Caller::kUnidentified;
  bool given = true;
};
// Whether another server's tool counts as a command.
struct MarkCommand {
  std::string tool;
  bool marked = true;
};

}  // namespace change

inline const Subject kFilesSubject{.id = "files", .name = "Files"};

using Change =
    std::variant<change::Pause, change::Enable, change::Files, change::SetLevel, change::SetRule,
                 change::Forget, change::TrustToAsk, change::SetKey, change::GiveFiles, change::MarkCommand>;

// A change, weighed against the rules as they are now.
struct Review {
  // As a card says it: "Resume all agents".
  Notice notice;
  bool loosens = false;
  std::function<void()> make;
};

// Throws not_found or invalid_params if the change cannot be made.
Review review(const Change& change, Rulebook& rulebook, Keys& keys, const Toolbox& toolbox);

}  // namespace deskgate::gate
