// Moments on the calendar, for records. Deadlines use Time.
#pragma once

#include <chrono>
#include <string>

namespace deskgate {

using Date = std::chrono::sys_time<std::chrono::milliseconds>;

Date date_now();
// As in "2027-01-02T10:59:52.250Z".
std::string iso8601(Date date);

}  // namespace deskgate
