#pragma once

#include "platform/linux/confined/confined.h"
#include "tools/files/ports.h"

namespace deskgate::platform {

namespace papers = tools::papers;

// Runs the programs that read one file, each confined.
struct Programs {
  // deskgate-extract.
  const std::filesystem::path& extractor;
  tools::files::Purpose purpose;
  std::stop_token stop;

  // Throws if the program met a limit or crashed. Any other failure is in the outcome.
  Outcome run(std::vector<std::string> command, const Descriptor& input) const;
  // The output. If the program fails, the file is taken to be a damaged `what`.
  std::string output_of(std::vector<std::string> command, const Descriptor& input,
                        std::string_view what) const;

  // How many pages of a scan are read.
  int most_scanned_pages() const { return purpose == tools::files::Purpose::index ? 4 : 20; }
  std::string left_out_of(int scanned_pages) const;
};

papers::Document read_pdf(const Programs& programs, const Descriptor& file);
papers::Document read_picture(const Programs& programs, const Descriptor& file);
// The text in an image that Tesseract reads, whichever way up it is.
std::string read_scan(const Programs& programs, std::string_view image);
// Office files, e-mail and text.
std::string extract(const Programs& programs, const Descriptor& file, const std::string& extension);

// Whether the bytes are anywhere in the file.
bool holds(const Descriptor& file, std::string_view bytes);

}  // namespace deskgate::platform
