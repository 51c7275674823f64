#include "gate/policy.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <array>
#include <set>
#include <sstream>

namespace deskgate::gate {
namespace {

// The whole policy. The first row that matches decides; a cell lists what it matches, and * is anything.
// Buttons: Deny, 1 for Allow once, Session, Always, Never (Always deny), and dEcline and aCcept.
constexpr std::string_view kPolicy = R"(
  kind          level    rule       key      grant         caller               verdict
  *             *        deny       *        *             *                    refuse
  *             *        *          deny     *             *                    refuse
  *             *        *          *        always_denied *                    refuse

  consent       *        password   *        *             *                    EC+password
  consent       *        *          password *             *                    EC+password
  consent       *        *          *        *             *                    EC

  action,key    *        password   *        *             *                    D1+password
  action,key    *        *          password *             *                    D1+password
  action,key    strict   *          *        *             *                    D1+password
  *             *        password   *        *             *                    D1N+password
  *             *        *          password *             *                    D1N+password
  command       strict   *          *        *             *                    D1N+password

  action        *        *          *        *             *                    D1
  command       *        *          *        *             *                    D1N

  *             *        *          *        session       named,unknown        allow
  key           *        none,allow allow    *             named                allow
  key           *        *          *        *             *                    D1S

  read,app,tool strict   *          *        *             *                    D1SN
  read,app,tool *        *          *        *             unknown,unknown_stop D1SN
  read,app,tool *        *          *        always        named                allow
  read,app,tool *        allow      *        *             named                allow
  read          *        none       *        *             named                allow
  read,app,tool *        *          *        *             named,named_stop     D1SAN
)";

using Row = std::array<std::string, 7>;

std::vector<Row> policy_rows() {
  std::istringstream text{std::string(kPolicy)};
  std::vector<Row> rows;
  for (Row row; text >> row[0] >> row[1] >> row[2] >> row[3] >> row[4] >> row[5] >> row[6];)
    rows.push_back(row);
  rows.erase(rows.begin());
  return rows;
}

std::vector<Facts> all_facts() {
  std::vector<Facts> all(1);
  const auto vary = [&](auto member, const auto& values) {
    for (Facts facts : std::exchange(all, {})) {
      for (const auto& value : values) facts.*member = value, all.push_back(facts);
    }
  };
  const auto every = []<class Enum>(Enum) {
    std::vector<Enum> values;
    for (const std::string_view name : names_of<Enum>()) values.push_back(*named<Enum>(name));
    return values;
  };
  vary(&Facts::kind, every(Kind()));
  vary(&Facts::level, every(Level()));
  vary(&Facts::rule,
       std::vector<std::optional<Rule>>{{}, Rule::allow, Rule::ask, Rule::password, Rule::deny});
  vary(&Facts::key_setting, every(Rule()));
  vary(&Facts::grant, every(Grant()));
  vary(&Facts::identified, std::array{false, true});
  vary(&Facts::was_stopped, std::array{false, true});
  return all;
}

Row as_row(const Facts& facts, const Verdict& verdict) {
  std::string said(verdict.decision == Decision::ask ? "" : name_of(verdict.decision));
  for (const Answer answer : verdict.answers) said += "D1SANCE"[static_cast<int>(answer)];
  return {std::string(name_of(facts.kind)),
          std::string(name_of(facts.level)),
          std::string(facts.rule ? name_of(*facts.rule) : "none"),
          std::string(name_of(facts.key_setting)),
          std::string(name_of(facts.grant)),
          std::string(facts.identified ? "named" : "unknown") + (facts.was_stopped ? "_stop" : ""),
          said + (verdict.password ? "+password" : "")};
}

TEST(Policy, IsThisTableForEveryCombinationOfFacts) {
  const std::vector<Row> rows = policy_rows();
  std::set<const Row*> used;
  const std::vector<Facts> all = all_facts();
  ASSERT_EQ(all.size(), 7 * 2 * 5 * 4 * 4 * 2 * 2);
  for (const Facts& facts : all) {
    const Row actual = as_row(facts, decide(facts));
    const auto row = std::ranges::find_if(rows, [&](const Row& pattern) {
      return std::equal(
          pattern.begin(), pattern.end() - 1, actual.begin(), [](const auto& cell, const auto& fact) {
            return cell == "*" || ("," + cell + ",").find("," + fact + ",") != std::string::npos;
          });
    });
    ASSERT_NE(row, rows.end()) << fmt::to_string(fmt::join(actual, " "));
    ASSERT_EQ(actual.back(), row->back()) << fmt::to_string(fmt::join(actual, " "));
    used.insert(&*row);
  }
  EXPECT_EQ(used.size(), rows.size());
}

TEST(Policy, NamesTheRuleThatDecided) {
  const std::vector<std::pair<Facts, std::string_view>> cases{
      {{.kind = Kind::read, .identified = true}, "Reads are free"},
      {{.kind = Kind::read}, "Unidentified programs always ask"},
      {{.kind = Kind::read, .identified = true, .was_stopped = true}, "You stopped this caller"},
      {{.kind = Kind::read, .level = Level::strict, .identified = true}, "The security level is strict"},
      {{.kind = Kind::read, .rule = Rule::ask, .identified = true}, "The tool's rule is ask"},
      {{.kind = Kind::app, .identified = true}, "Apps ask until you allow them"},
      {{.kind = Kind::command, .identified = true}, "Commands ask every time"},
      {{.kind = Kind::command, .key_setting = Rule::password, .identified = true},
       "The key is set to password"},
      {{.kind = Kind::key, .identified = true}, "The key is set to ask"},
      {{.kind = Kind::consent, .identified = true}, "Looser rules need your consent"}};
  for (const auto& [facts, rule] : cases) EXPECT_EQ(decide(facts).rule, rule);
}

// Whether a change needs the user's consent rests on the order of the rules, and on each kind's default.
TEST(Policy, NeverGetsLooserWithATighterRuleOrLevel) {
  for (const Facts& facts : all_facts()) {
    const Rule now = facts.rule.value_or(default_rule(facts.kind));
    for (const auto rule :
         std::vector<std::optional<Rule>>{{}, Rule::allow, Rule::ask, Rule::password, Rule::deny}) {
      if (rule.value_or(default_rule(facts.kind)) < now) continue;
      Facts tighter = facts;
      tighter.rule = rule;
      ASSERT_FALSE(is_tighter(decide(facts), decide(tighter)));
      tighter.level = Level::strict;
      ASSERT_FALSE(is_tighter(decide(facts), decide(tighter)));
    }
  }
}

TEST(Policy, HasTheContractsButtons) {
  std::vector<std::string_view> labels;
  for (const auto name : names_of<Answer>()) labels.push_back(label_of(*named<Answer>(name)));
  EXPECT_EQ(fmt::to_string(fmt::join(labels, ", ")),
            "Deny, Allow once, This session, Always, Always deny, Accept, Decline");
}

}  // namespace
}  // namespace deskgate::gate
