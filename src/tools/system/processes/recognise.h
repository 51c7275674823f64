// What a process is, by its program and its arguments. Its name is too short, and may be a thread's.
#pragma once

#include <optional>
#include <string_view>

#include "tools/system/processes/ports.h"

namespace deskgate::tools::system {

bool is_shell(const Process& process);
// "claude", "codex" and so on.
std::optional<std::string_view> agent_in(const Particulars& process);
// For a process that listens: "Vite", "Django", or else its runtime, as in "Node.js".
std::optional<std::string_view> framework_in(const Particulars& process);
// Whether it is there to run or restart its child: npm, nodemon, `uvicorn --reload`.
bool is_runner(const Particulars& process);
// A shell that was given its command, and waits for nothing else.
bool is_shell_wrapper(const Process& process, const Particulars& particulars);

}  // namespace deskgate::tools::system
