// Who is at the other end of a Unix socket, by the kernel's word.
#pragma once

#include <string>

#include "http/socket.h"

namespace deskgate::http {

bool is_same_user(const Socket& socket);

// For the card: "claude (pid 4312), through deskgate". The user knows the program that started `deskgate`,
// so that is the one named. Empty if the process cannot be seen.
std::string describe_peer(const Socket& socket);

}  // namespace deskgate::http
