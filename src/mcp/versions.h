// The revisions of MCP. The legacy ones open with `initialize`. The modern one has no handshake: each
// request says in its `_meta` who sends it.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace deskgate::mcp {

inline constexpr std::string_view kModernVersion = "2026-07-28";
// The newest first.
inline constexpr std::array<std::string_view, 4> kLegacyVersions{"2025-11-25", "2025-06-18", "2025-03-26",
                                                                 "2024-11-05"};

inline constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";
inline constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
inline constexpr std::string_view kClientKey = "io.modelcontextprotocol/clientInfo";
inline constexpr std::string_view kServerKey = "io.modelcontextprotocol/serverInfo";
inline constexpr std::string_view kSubscriptionKey = "io.modelcontextprotocol/subscriptionId";

inline constexpr std::string_view kListen = "subscriptions/listen";
inline constexpr std::string_view kSubscribed = "notifications/subscriptions/acknowledged";
inline constexpr std::string_view kToolsChanged = "notifications/tools/list_changed";

inline bool is_legacy_version(std::string_view version) {
  return std::ranges::find(kLegacyVersions, version) != kLegacyVersions.end();
}

}  // namespace deskgate::mcp
