#include "tools/filetools/parallel.h"

#include <atomic>
#include <thread>
#include <vector>

#include "base/failure.h"

namespace deskgate::tools::filetools {

void in_parallel(std::size_t count, std::size_t lanes, const std::stop_token& stop,
                 const std::function<void(std::size_t index, const std::stop_token&)>& work) {
  std::stop_source ending;
  const std::stop_callback pass_on(stop, [&] { ending.request_stop(); });
  std::atomic<std::size_t> next = 0;
  std::exception_ptr first;
  const auto lane = [&] {
    try {
      for (std::size_t index = next++; index < count && !ending.stop_requested(); index = next++) {
        work(index, ending.get_token());
      }
    } catch (...) {
      // Only one request succeeds, so only one thread writes.
      if (ending.request_stop()) first = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(count, lanes)) others.emplace_back(lane);
    lane();
  }
  if (first) std::rethrow_exception(first);
  if (stop.stop_requested()) fail(Code::stopped, "The run was cancelled.");
}

}  // namespace deskgate::tools::filetools
