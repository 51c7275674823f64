#include "gate/changes.h"

#include <algorithm>

#include "base/text.h"

namespace deskgate::gate {
namespace {

std::string_view meaning_of(Rule rule) {
  constexpr std::array kMeanings{"It will run with no card.", "It will ask on a card.",
                                 "It will ask on a card, and then for your password.", "It will be refused."};
  return kMeanings.at(static_cast<std::size_t>(rule));
}

struct Reviewer {
  Rulebook& rulebook;
  Keys& keys;
  const Toolbox& toolbox;

  Review operator()(const change::Pause& change) const {
    return setting(&Settings::paused, change.paused, false,
                   change.paused ? "Pause all agents" : "Resume all agents");
  }

  Review operator()(const change::Enable& change) const {
    return setting(&Settings::enabled, change.on, true,
                   change.on ? "Let agents use this computer" : "Keep agents from using this computer");
  }

  Review operator()(const change::Files& change) const {
    return setting(&Settings::files, change.on, true, change.on ? "Turn Files on" : "Turn Files off");
  }

  Review operator()(const change::SetLevel& change) const {
    return setting(&Settings::level, change.level, Level::standard,
                   fmt::format("Set the security level to {}", name_of(change.level)));
  }

  Review operator()(const change::SetRule& change) const {
    const api::Spec spec = spec_for(change);
    const Kind kind = rulebook.kind_of(change.tool, spec.kind);
    if (change.rule && !can_have_rule(kind, *change.rule)) {
      fail(Code::invalid_params, "`{}` cannot have the rule allow: it asks every time.", change.tool);
    }
    const std::string whom = change.caller ? caller(*change.caller).caller.name : "Every caller";
    std::optional<Rule> shared;
    std::optional<Rule> tightest_own;
    for (const ToolRule& set : rulebook.rules()) {
      if (set.tool != change.tool) continue;
      if (!set.caller) {
        shared = set.rule;
      } else if (change.caller.value_or(set.caller->id) == set.caller->id) {
        tightest_own = std::max(tightest_own, std::optional(set.rule));
      }
    }
    const Rule general = shared.value_or(default_rule(kind));
    const Rule own = tightest_own.value_or(general);
    const Rule before = change.caller ? own : std::max(own, general);
    const Rule after = change.rule.value_or(change.caller ? general : default_rule(kind));

    Notice notice{
        .title = change.rule ? fmt::format("Set the rule for {} to {}", change.tool, name_of(after))
                             : fmt::format("Forget the rule for {}", change.tool),
        .target = change.tool,
        .facts = {{"For", whom}, {"Rule now", std::string(name_of(before))}},
        .note = std::string(kind == Kind::key && after == Rule::allow ? "Each key's own setting will decide."
                                                                      : meaning_of(after))};
    if (!spec.server.empty()) notice.facts.push_back({"Definition", spec.fingerprint.substr(0, 16)});
    if (kind == Kind::app && after == Rule::allow) {
      notice.warnings.emplace_back("This holds for every app, also those that you never allowed.");
    }
    return {std::move(notice), after < before,
            [&book = rulebook, change] { book.set_rule(change.caller, change.tool, change.rule); }};
  }

  Review operator()(const change::Forget& change) const {
    for (const auto& [who, subject, grant] : rulebook.remembered()) {
      if (who.id != change.caller || subject.id != change.subject) continue;
      const bool denied = grant == Grant::always_denied;
      return {
          {.title = fmt::format("Forget that {} is always {}", subject.name, denied ? "denied" : "allowed"),
           .target = subject.id,
           .facts = {{"For", who.name}}},
          denied,
          [&book = rulebook, change] { book.remember(change.caller, {.id = change.subject}, Grant::none); }};
    }
    fail(Code::not_found, "No answer is remembered for `{}`.", shorten(change.subject, 100));
  }

  Review operator()(const change::TrustToAsk& change) const {
    const Standing standing = caller(change.caller);
    if (change.caller <= Caller::kLocal) {
      fail(Code::invalid_params, "Only a caller with a token of its own can be trusted to ask.");
    }
    return {{.title = fmt::format("{} {} to ask", change.trusted ? "Trust" : "No longer trust",
                                  standing.caller.name),
             .note = "A trusted client's own prompt replaces the card for reads and other servers' tools. "
                     "deskgate cannot tell whether it really asks you."},
            change.trusted && !standing.trusted_to_ask,
            [&book = rulebook, change] { book.set_trusted(change.caller, change.trusted); }};
  }

  Review operator()(const change::SetKey& change) const {
    const SavedKey key = keys.find(change.name);
    if (change.setting == Rule::deny) fail(Code::invalid_params, "A key is set to allow, ask or password.");
    return {
        {.title = fmt::format("Set the key {} to {}", key.name, name_of(change.setting)),
         .target = key.origin,
         .facts = {{"Setting now", std::string(name_of(key.setting))}},
         .note = fmt::format("This is for any request that uses the key. {}", meaning_of(change.setting))},
        change.setting < key.setting,
        [&all = keys, change] { all.set(change.name, change.setting); }};
  }

  Review operator()(const change::GiveFiles& change) const {
    const Caller who = caller(change.caller).caller;
    if (!who.identified()) fail(Code::invalid_params, "Only a caller with a token can have Files.");
    const Grant grant = change.given ? Grant::always : Grant::always_denied;
    return {{.title = (change.given ? "Give Files to " : "Take Files from ") + who.name},
            change.given && rulebook.grant(who.id, kFilesSubject) != Grant::always,
            [&book = rulebook, who, grant] { book.remember(who.id, kFilesSubject, grant); }};
  }

  Review operator()(const change::MarkCommand& change) const {
    const bool marked = rulebook.runs_commands(change.tool);
    if (!marked && toolbox.find(change.tool)->spec.kind != Kind::tool) {
      fail(Code::invalid_params, "`{}` is one of deskgate's own tools. Only another server's can be marked.",
           change.tool);
    }
    return {{.title = fmt::format("{} {} as a tool that runs commands",
                                  change.marked ? "Mark" : "No longer mark", change.tool),
             .note = "Without the mark, This session and Always hold for it again."},
            marked && !change.marked,
            [&book = rulebook, change] { book.set_runs_commands(change.tool, change.marked); }};
  }

  // A rule can be forgotten after its tool has gone with its server.
  api::Spec spec_for(const change::SetRule& change) const try {
    return toolbox.find(change.tool)->spec;
  } catch (const Failure&) {
    if (change.rule || std::ranges::count(rulebook.rules(), change.tool, &ToolRule::tool) == 0) throw;
    return {.kind = Kind::tool};
  }

  template <class Value>
  Review setting(Value Settings::*member, Value value, Value loose, const std::string& title) const {
    Settings settings = rulebook.settings();
    const bool loosens = value == loose && settings.*member != loose;
    settings.*member = value;
    return {
        {.title = std::move(title)}, loosens, [&book = rulebook, settings] { book.set_settings(settings); }};
  }

  Standing caller(CallerId id) const {
    std::optional<Standing> standing = rulebook.standing(id);
    if (!standing) fail(Code::not_found, "That caller's token has been revoked.");
    return std::move(*standing);
  }
};

}  // namespace

Review review(const Change& change, Rulebook& rulebook, Keys& keys, const Toolbox& toolbox) {
  return std::visit(Reviewer{rulebook, keys, toolbox}, change);
}

}  // namespace deskgate::gate
