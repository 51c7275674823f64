#include "tools/masking/secrets.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>

namespace deskgate::tools::masking {

std::string mask_secrets(std::string text) {
  constexpr std::string_view kName =
      R"([\w.-]*(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret)[_-]?key|\w[_-]key|[_-]pass|_pwd|-auth|authorization))";
  constexpr std::string_view kValue = R"((?:\\?"[^"]*"|'[^']*'|[^\s"'&;,}]+))";
  // The first group of each is what stays.
  static const std::array<RE2, 8> kPatterns{
      RE2(R"((?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$))"),
      RE2(R"((?i)(\b(?:authorization|cookie): *|\bbearer +)[^"'\n]+)"),
      RE2(fmt::format(R"((?i)((?:{}|[?&]key|[?&]sig(?:nature)?)\\?["']? *[=:] *){})", kName, kValue)),
      RE2(fmt::format(R"((?i)((?:^|\s)-{} +){})", kName, kValue)),
      RE2(R"((://[^\s/:@]*:)[^\s/@]+)"
          R"((@))"),
      RE2(R"(((?:^|\s)(?:-u|--user)[ =]["']?[^\s:]+:)[^\s"']+)"),
      RE2(R"((\bsshpass +-p *|\b(?:mysql|mariadb)\w* (?:[^|;&]*? )?-p|\bredis-cli (?:[^|;&]*? )?-a +)(?:'[^']*'|\S+))"),
      RE2(R"(()\b(?:(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|dg_|AIza|AKIA)[\w-]{16,})"
          R"(|eyJ[\w-]+\.[\w-]+\.[\w-]+))"),
  };
  for (const RE2& pattern : kPatterns) {
    RE2::GlobalReplace(&text, pattern, pattern.NumberOfCapturingGroups() == 1 ? R"(\1***)" : R"(\1***\2)");
  }
  return text;
}

}  // namespace deskgate::tools::masking
