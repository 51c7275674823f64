// What pairing changes in a client's files. All of it is worked out before any of it is written.
#pragma once

#include <functional>
#include <map>

#include "cli/clients/known.h"

namespace deskgate::cli::clients {

// Which of the client's own commands and edits go to the card.
enum class Hooked { none, asked, every };

class Changes {
 public:
  explicit Changes(Known client) : client_(std::move(client)) {}

  // Each throws, naming the file and the line, if the file cannot be understood.
  void add_server(const Launch& launch);
  void remove_server();
  void set_hook(Hooked hooked, const std::string& program);
  // As the file has it now.
  Hooked hooked() const;

  // Empty if nothing changes.
  const std::string& shown() const { return shown_; }
  // Returns the files that it changed.
  std::vector<std::filesystem::path> write() const;

 private:
  struct Texts {
    std::string before;
    std::string after;
  };

  void edit(const std::filesystem::path& file, const std::function<std::string(const std::string&)>& change);
  void set_server(const json::value& entry);

  Known client_;
  std::map<std::filesystem::path, Texts> files_;
  std::string shown_;
};

}  // namespace deskgate::cli::clients
