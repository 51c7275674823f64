#pragma once

#include <functional>
#include <stop_token>

namespace deskgate::tools::filetools {

// Calls `work` for each index below `count`, on up to `lanes` threads. The first exception stops the rest,
// through the token that they are given, and is thrown once they have ended. So is `stop`, as stopped.
void in_parallel(std::size_t count, std::size_t lanes, const std::stop_token& stop,
                 const std::function<void(std::size_t index, const std::stop_token&)>& work);

}  // namespace deskgate::tools::filetools
