#pragma once

#include <future>

#include "gate/ports.h"
#include "tools/filetools/workshop.h"

namespace deskgate::tools::filetools {

// The user's own way to the file tools. No agent can reach it, so it raises no card. Safe on any thread.
class Desk {
 public:
  static constexpr std::string_view kPanel = "The panel";
  static constexpr std::string_view kFileManager = "The file manager";

  // The files that the user has in hand. They outlast the panel's page.
  struct Selection {
    std::vector<std::filesystem::path> files;
    std::string_view origin = kPanel;
  };

  Desk(Workshop& workshop, gate::AuditLog& log) : workshop_(workshop), log_(log) {}
  Desk(const Desk&) = delete;
  // Cancels the runs, and waits for them.
  ~Desk() { closing_.request_stop(); }

  void select(Selection selection);
  Selection selection() const;

  // Runs the tool on the selection, in the background. The board shows how it goes.
  void start(api::FileTool tool, json::object options);

  Board& board() { return workshop_.board(); }

 private:
  void run(const Request& request, Board::Run run);

  Workshop& workshop_;
  gate::AuditLog& log_;
  mutable std::mutex mutex_;
  Selection selection_;
  std::stop_source closing_;
  std::list<std::future<void>> runs_;
};

// The tool that the user most likely wants for a file of that name.
api::FileTool likely_tool(const std::filesystem::path& file);

}  // namespace deskgate::tools::filetools
