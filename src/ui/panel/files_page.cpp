#include "base/text.h"
#include "tools/files/keeper.h"
#include "ui/panel/page.h"

namespace deskgate::ui {
namespace {

Row index_row(const std::optional<tools::files::Progress>& progress, bool on) {
  Row row{.key = "index", .title = "Index"};
  if (!on || !progress) {
    row.subtitle = on ? "It is made once a caller has Files." : "There is none while Files is off.";
    return row;
  }
  const std::size_t read = progress->documents - std::min(progress->unread, progress->documents);
  row.subtitle = dotted(
      {count_of(progress->files, "file"),
       progress->unread > 0 ? fmt::format("{} of {} read", read, count_of(progress->documents, "document"))
                            : count_of(read, "document") + " read",
       progress->watching ? "" : "Too many folders to watch, so changes show after the next rescan"});
  row.status = progress->indexing() ? "Indexing" : "Up to date";
  return row;
}

std::vector<Row> caller_rows(const gate::Controls& controls) {
  const std::vector<gate::Remembered> answers = controls.remembered();
  std::vector<Row> rows;
  for (const gate::Standing& standing : controls.callers()) {
    const auto answer = std::ranges::find_if(answers, [&](const gate::Remembered& one) {
      return one.caller.id == standing.caller.id && one.subject.id == gate::kFilesSubject.id;
    });
    const bool given = answer != answers.end() && answer->grant == gate::Grant::always;
    rows.push_back({.key = std::to_string(standing.caller.id),
                    .title = visible(standing.caller.name),
                    .subtitle = answer == answers.end() ? "Asks on its first call"
                                : given                 ? "Has Files"
                                                        : "Refused, with no card",
                    .controls = {{"Has Files", gate::change::GiveFiles{standing.caller.id, !given},
                                  Control::Shape::toggle, given}}});
  }
  return rows;
}

}  // namespace

Refresh files_page(Page& page) {
  Section* state = page.add_section({"Search and papers"});
  Section* folders = page.add_section(
      {"Folders", "Set in config.toml. Hidden files, and links that lead elsewhere, are left out.",
       "No folder is covered."});
  Section* callers = page.add_section({"Callers",
                                       "With Files, a caller can search names and get summaries with no "
                                       "card. Reading a document asks every time."});
  const auto show_state = [state, &services = page.context.services] {
    const bool on = services.controls.settings().files;
    state->set({{.key = "switch",
                 .title = "Files",
                 .subtitle = "Turning it off deletes the index.",
                 .controls = {{"Files", gate::change::Files{!on}, Control::Shape::toggle, on}}},
                index_row(services.files.progress(), on)});
  };
  auto* timer = new QTimer(state);
  QObject::connect(timer, &QTimer::timeout, state,
                   [show_state, &actions = page.context.actions] { actions.attempt(show_state); });
  timer->start(500ms);

  return [=, &services = page.context.services](const gate::Overview& /*overview*/) {
    show_state();
    std::vector<Row> rows;
    for (const std::string& folder : services.files.access().named_folders())
      rows.push_back({.key = folder, .title = visible(folder)});
    folders->set(std::move(rows));
    callers->set(caller_rows(services.controls));
  };
}

}  // namespace deskgate::ui
