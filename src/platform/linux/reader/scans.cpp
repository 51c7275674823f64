// Photos and scans: vips makes them upright and of a size that Tesseract reads well.

#include <cmath>

#include "base/failure.h"
#include "base/pattern.h"
#include "base/utf8.h"
#include "platform/linux/extract/limits.h"
#include "platform/linux/reader/programs.h"
#include "tools/papers/lines.h"

namespace deskgate::platform {
namespace {

// Tesseract's confidence runs from 0 to 100.
constexpr double kSure = 60;
constexpr double kGuess = 40;

struct Attempt {
  std::string text;
  // Characters in all, and in words that Tesseract is sure of.
  std::ptrdiff_t signs = 0;
  std::ptrdiff_t sure = 0;

  bool convinces() const { return sure * 5 > signs * 3; }
};

struct Word {
  std::string line;
  int left = 0;
  int width = 0;
  int height = 0;
  double confidence = 0;
  std::string text;
};

std::vector<Word> words_in(std::string_view table) {
  static const RE2 kWord(
      R"(\n5\t(\d+\t\d+\t\d+\t\d+)\t\d+\t(\d+)\t\d+\t(\d+)\t(\d+)\t([\d.]+)\t *(\S[^\n]*))");
  std::vector<Word> words;
  re2::StringPiece rest = piece_of(table);
  for (Word word; RE2::FindAndConsume(&rest, kWord, &word.line, &word.left, &word.width, &word.height,
                                      &word.confidence, &word.text);) {
    words.push_back(word);
  }
  return words;
}

// Keeps words in their columns, so that a value still stands under its label.
Attempt lay_out(const std::vector<Word>& words) {
  static const RE2 kSum(R"(\D{0,2}[\d.,]+[.,]\d\d\D?)");
  constexpr int kPixelsInAColumn = 16;
  Attempt attempt;
  std::string line;
  const Word* previous = nullptr;
  for (const Word& word : words) {
    if (previous != nullptr && previous->line != word.line) attempt.text += std::exchange(line, "") + '\n';
    const bool close = !line.empty() && word.left - previous->left - previous->width <
                                            std::max(word.height, previous->height) * 3 / 2;
    const auto gap = word.left / kPixelsInAColumn - static_cast<std::ptrdiff_t>(utf8::length(line));
    line.append(close ? 1 : std::max<std::ptrdiff_t>(gap, line.empty() ? 0 : 2), ' ');
    // A guessed sum must not pass for a total.
    line += word.confidence < kGuess && full_match(word.text, kSum) ? "[unclear]" : word.text;
    attempt.signs += std::ssize(word.text);
    attempt.sure += word.confidence >= kSure && word.text.size() > 2 ? std::ssize(word.text) : 0;
    previous = &word;
  }
  attempt.text += line + '\n';
  return attempt;
}

Attempt recognise(const Programs& programs, const Descriptor& image, const std::string& languages,
                  const char* layout) {
  const Outcome outcome = programs.run({"tesseract", "stdin", "stdout", "-l", languages, "--psm", layout,
                                        "--dpi", "300", "-c", "tessedit_create_tsv=1"},
                                       image);
  if (outcome.status != 0)
    fail(Code::unsupported, "Tesseract cannot read images. Check that tesseract-ocr-eng is installed.");
  return lay_out(words_in(outcome.output));
}

}  // namespace

std::string read_scan(const Programs& programs, std::string_view image) {
  // Tesseract's page segmentation modes. The first two find no text in a landscape; the second finds text
  // also
  // on its side. The third keeps a table's rows whole.
  constexpr const char* kFindText = "4";
  constexpr const char* kFindAnyText = "3";
  constexpr const char* kOneBlock = "6";
  Descriptor upright = memory_file(image);
  Attempt best = recognise(programs, upright, "eng", kFindText);
  if (best.signs == 0 && recognise(programs, upright, "eng", kFindAnyText).signs == 0) return "";
  const char* layout = kFindText;
  const Descriptor original = memory_file(image);
  for (const char* angle : {"d0", "d90", "d270", "d180"}) {
    Descriptor turned = memory_file(
        programs.output_of({"vips", "rot", "/dev/stdin", ".png[compression=0]", angle}, original, "image"));
    Attempt attempt = recognise(programs, turned, "eng", kOneBlock);
    // Tesseract is sure of a few words whichever way up they are, so a turn must do far better.
    if (attempt.sure >= (angle == std::string_view("d0") ? best.sure : 2 * best.sure + 1))
      std::tie(best, upright, layout) = std::tuple(std::move(attempt), std::move(turned), kOneBlock);
    if (best.convinces()) break;
  }
  // Leaves and gravel give letters too.
  if (programs.purpose == tools::files::Purpose::index && best.sure * 8 < best.signs) return "";
  const std::string language(papers::language_of(papers::plain(best.text)).code);
  return language == "eng" ? best.text : recognise(programs, upright, language + "+eng", layout).text;
}

papers::Document read_picture(const Programs& programs, const Descriptor& file) {
  constexpr double kPixelsToRead = 5e6;
  constexpr double kMostEnlargement = 3;
  constexpr double kSmallestWithText = 10'000;
  const std::string header = programs.output_of({"vipsheader", "-a", "/dev/stdin"}, file, "image");
  const auto field = [&](std::string_view name) {
    double value = 1;
    partial_match(header, fmt::format(R"(\n{}: (\d+)\n)", name), &value);
    return value;
  };
  const double pixels = field("width") * field("height");
  if (pixels > kMostPixels)
    fail(Code::failed, "The image has more than {} megapixels.", kMostPixels / 1'000'000);
  if (pixels < kSmallestWithText) return {};
  const double side = std::max(field("width"), field("height")) *
                      std::min(std::sqrt(kPixelsToRead / pixels), kMostEnlargement);
  const int pages = header.find("tiffload") != std::string::npos ? static_cast<int>(field("n-pages")) : 1;

  papers::Document document{.scanned = true};
  for (int page = 0; page < std::min(pages, programs.most_scanned_pages()); ++page) {
    const std::string source = page == 0 ? "/dev/stdin" : fmt::format("/dev/stdin[page={}]", page);
    document.text +=
        read_scan(programs, programs.output_of({"vips", "thumbnail", source, ".png[compression=0,strip]",
                                                std::to_string(std::lround(side))},
                                               file, "image"));
  }
  document.left_out = programs.left_out_of(pages);
  return document;
}

}  // namespace deskgate::platform
