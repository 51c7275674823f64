// The only ways from the sandbox to this machine. Each serves on threads of its own until the process ends.
#pragma once

#include "http/endpoint.h"
#include "http/socket.h"

namespace deskgate::cli::sandbox {

// Every request goes on with the endpoint's token in place of its own. So the token never enters the sandbox,
// and nothing there can be another caller.
void forward_to_daemon(http::Socket listener, const http::Endpoint& daemon);

void forward_to_loopback(http::Socket listener, std::uint16_t port);

}  // namespace deskgate::cli::sandbox
