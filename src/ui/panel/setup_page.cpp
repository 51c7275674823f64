#include <QClipboard>
#include <QGuiApplication>

#include "base/text.h"
#include "base/version.h"
#include "setup/assistant.h"
#include "setup/updates.h"
#include "ui/panel/fetcher.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

using Phase = setup::Updates::Phase;

Row update_row(setup::Updates& updates) {
  const auto [phase, available, trouble] = updates.status();
  Row row{.key = "update", .title = fmt::format("deskgate {}", version()), .subtitle = visible(trouble)};
  if (!trouble.empty()) {
    row.status = "Failed";
    row.status_warns = true;
  }
  if (phase == Phase::checking) {
    row.status = "Checking…";
  } else if (phase == Phase::installing) {
    row.status = "Installing…";
  } else if (phase == Phase::restarting) {
    row.status = "Restarts when no card or call is waiting";
  } else if (available.empty()) {
    if (phase == Phase::checked && trouble.empty()) row.status = "Up to date";
    row.controls = {{"Check for updates", [&updates] { updates.check(); }}};
  } else {
    row.title = fmt::format("Version {} is available", visible(available));
    row.controls = {{"Install and restart", [&updates] { updates.install(); }}};
  }
  return row;
}

class SetupView {
 public:
  explicit SetupView(Page& page) : assistant_(page.context.services.setup), actions_(page.context.actions) {
    page.layout.addWidget(verdict_);
    blocking_ = page.add_section({"To fix first"});
    updates_ = page.add_section({"Updates"});
    clients_ = page.add_section({"Your agents", "Restart one after you connect it.",
                                 "No agent client was found. Any MCP client can start: deskgate mcp"});
    login_ = page.add_section({});
    lacking_ = page.add_section({"What does not work yet"});
    working_ = page.add_section({"What works"});
    QPushButton* again = button("Check again");
    QObject::connect(again, &QPushButton::clicked, then_examine([] {}));
    page.layout.addWidget(again);
    page.layout.setAlignment(again, Qt::AlignLeft);
    for (Section* section : {blocking_, clients_, login_, lacking_, working_}) section->hide();
    then_examine([] {})();
  }

  void show_updates() const {
    setup::Updates* updates = assistant_.updates();
    updates_->set(updates != nullptr ? std::vector{update_row(*updates)} : std::vector<Row>());
  }

 private:
  struct Survey {
    setup::Findings findings;
    std::vector<setup::AgentClient> clients;
    bool starts_at_login = false;
  };

  // Both happen off the main thread, and may outlast the page.
  Actions::Job then_examine(const Actions::Job& job) {
    return [this, job] {
      const auto survey = std::make_shared<Survey>();
      fetcher_.fetch(
          [job, survey, &assistant = assistant_, &actions = actions_](const auto& /*watcher*/) {
            actions.attempt(job);
            *survey = {assistant.examine(), assistant.clients(), assistant.starts_at_login()};
            return json::value();
          },
          [this, survey](const json::value& /*nothing*/) { show(*survey); },
          [this](const std::string& trouble) { verdict_->set(visible(trouble)); });
    };
  }

  void show(const Survey& survey) {
    verdict_->set(visible(setup::verdict_on(survey.findings).meaning));
    std::map<Section*, std::vector<Row>> rows;
    for (const setup::Finding& finding : survey.findings) {
      if (has_a_section(finding.part)) continue;
      rows[finding.works ? working_ : finding.essential ? blocking_ : lacking_].push_back(row_of(finding));
    }
    for (const setup::AgentClient& client : survey.clients) rows[clients_].push_back(row_of(client));
    const bool on = survey.starts_at_login;
    const auto flip = then_examine([&assistant = assistant_, on] { assistant.set_start_at_login(!on); });
    rows[login_] = {{.title = "Start at login",
                     .subtitle = "So that deskgate is there when an agent calls.",
                     .controls = {{"Start at login", flip, Control::Shape::toggle, on}}}};
    for (Section* section : {blocking_, clients_, login_, lacking_, working_}) section->set(rows[section]);
    clients_->show();
  }

  bool has_a_section(std::string_view part) const {
    return part == "Clients" || part == "Start at login" ||
           (part == "Updates" && assistant_.updates() != nullptr);
  }

  Row row_of(const setup::Finding& finding) {
    std::string words = finding.meaning + " " + finding.fix;
    std::erase(words, '`');
    Row row{.key = finding.part, .title = visible(finding.part), .subtitle = visible(trim(words))};
    if (finding.remedy) {
      row.controls = {{.label = finding.remedy->label,
                       .effect = then_examine(finding.remedy->apply),
                       .needs_person = true}};
    } else if (const QString command = to_qt(finding.command()); !command.isEmpty()) {
      row.controls = {{"Copy command", [command] { QGuiApplication::clipboard()->setText(command); }}};
    }
    return row;
  }

  Row row_of(const setup::AgentClient& client) {
    const auto flip = then_examine(
        [&assistant = assistant_, client] { assistant.set_connected(client.name, !client.connected); });
    return {.key = client.name,
            .title = client.title,
            .subtitle = visible(client.trouble),
            .status = client.connected ? "Connected" : "",
            .controls = {client.connected ? Control{"Disconnect", flip, Control::Shape::destructive}
                                          : Control{"Connect", flip}}};
  }

  setup::Assistant& assistant_;
  Actions& actions_;
  Fetcher fetcher_{actions_};
  Text* verdict_ = new Text("Looking at this desktop…");
  Section* blocking_ = nullptr;
  Section* updates_ = nullptr;
  Section* clients_ = nullptr;
  Section* login_ = nullptr;
  Section* lacking_ = nullptr;
  Section* working_ = nullptr;
};

}  // namespace

Refresh setup_page(Page& page) {
  return [view = std::make_shared<SetupView>(page)](const gate::Overview& /*overview*/) {
    view->show_updates();
  };
}

}  // namespace deskgate::ui
