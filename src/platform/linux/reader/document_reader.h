#pragma once

#include "tools/files/ports.h"

namespace deskgate::platform {

// Hands each file to the programs that parse its format. The daemon itself parses none.
class DocumentReader final : public tools::files::Reader {
 public:
  tools::papers::Document read(const tools::files::HeldFile& file, tools::files::Purpose purpose,
                               const std::stop_token& stop) override;

 private:
  const std::filesystem::path extractor_ =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("deskgate-extract");
};

}  // namespace deskgate::platform
