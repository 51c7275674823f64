// Plans and carries out runs of the file tools, whoever asks: an agent, the panel or the file manager.
#pragma once

#include <list>

#include "gate/history.h"
#include "tools/filetools/board.h"
#include "tools/filetools/order.h"
#include "tools/filetools/staging.h"

namespace deskgate::tools::filetools {

struct Outcome {
  std::vector<Made> files;
  std::uint64_t bytes = 0;
  Notes notes;
};

class Workshop {
 public:
  // Clears away what runs left behind when the daemon was last killed.
  Workshop(Worker& worker, gate::History& history, std::filesystem::path home, std::size_t lanes);

  // Changes nothing. Throws whatever would make the run fail and can be known beforehand.
  std::shared_ptr<const Order> plan(const Request& request, const std::stop_token& stop);

  // Either the whole output appears, or nothing is left. `run` is from the board, which is kept up to date.
  Outcome carry_out(const Order& order, Board::Run run, const Progress& progress = {});

  Board& board() { return board_; }

 private:
  std::shared_ptr<const std::filesystem::path> reserve_output(const Order& order);
  Outcome make(const Order& order, const std::filesystem::path& place, const std::stop_token& stop,
               const Progress& progress);

  Worker& worker_;
  gate::History& history_;
  const std::filesystem::path home_;
  const std::size_t lanes_;
  Board board_;
  std::mutex reserving_;
  std::list<std::weak_ptr<const std::filesystem::path>> reserved_;
};

}  // namespace deskgate::tools::filetools
