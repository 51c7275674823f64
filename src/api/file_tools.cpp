#include "api/file_tools.h"

#include "base/failure.h"

namespace deskgate::api {

Fields FileOptions::fields() {
  constexpr std::int64_t kLongestSide = 65'000;
  return {
      {"quality", &quality, "Of photos, as in JPEG.", {.min = 1, .max = 100}},
      {"width", &width, "The most pixels across.", {.min = 1, .max = kLongestSide}},
      {"height", &height, "The most pixels down.", {.min = 1, .max = kLongestSide}},
      {"format", &format, "The format to make.", {.choices = {"jpeg", "png", "webp", "avif", "tiff", "gif"}}},
      {"dpi", &dpi, "Photos keep enough pixels to fill their page at this.", {.min = 36, .max = 1'200}},
      {"pages",
       &pages,
       "A PDF for each range, as in 1-3,5,8-. Default: each page.",
       {.min = 1, .max = 1'000}},
      {"page_size",
       &page_size,
       "With image, each page has its image's shape.",
       {.choices = {"a4", "letter", "image"}}},
      {"language", &language, "Tesseract's codes, as in eng+deu.", {.min = 3, .max = 100}},
      {"name", &name, "The result's file name.", {.min = 1, .max = 60}}};
}

Fields FileToolSpec::fields(FileOptions& values) const {
  Fields taken = values.fields();
  std::erase_if(taken, [&](const Field& field) { return std::ranges::count(options, field.name) == 0; });
  return taken;
}

std::span<const FileToolSpec> file_tools() {
  using enum FileTool;
  constexpr std::string_view kImages = "JPEG, PNG, WebP, HEIC, AVIF, TIFF and GIF images";
  static const std::vector<FileToolSpec> kTools{
      {compress_images,
       "Compress images",
       "Smaller files of the same format and size in pixels.",
       kImages,
       "Compressed images",
       {"quality"}},
      {resize_images,
       "Resize images",
       "Shrinks images to fit a width and a height, or else 1920 by 1920.",
       kImages,
       "Resized images",
       {"quality", "width", "height"}},
      {convert_images,
       "Convert images",
       "The same pictures in another format.",
       kImages,
       "Converted images",
       {"quality", "format"}},
      {strip_metadata, "Strip metadata", "Removes where, when, with what and by whom a file was made.",
       "Images and PDFs", "Without metadata"},
      {compress_pdf,
       "Compress PDFs",
       "Shrinks their photos, and keeps text, forms and attachments.",
       "PDFs",
       "Compressed PDFs",
       {"quality", "dpi"}},
      {merge_pdf,
       "Merge PDFs",
       "One PDF from several, in the order given.",
       "Two or more PDFs",
       "Merged PDF",
       {"name"},
       true,
       2},
      {split_pdf,
       "Split PDFs",
       "A PDF for each page, or for each range of pages.",
       "PDFs",
       "Split PDFs",
       {"pages"}},
      {images_to_pdf,
       "Images to PDF",
       "One PDF with a page for each image, in the order given.",
       kImages,
       "PDF from images",
       {"page_size", "name"},
       true},
      {ocr_pdf,
       "Make PDFs searchable",
       "Lays the text that OCR reads over scanned pages.",
       "PDFs",
       "Searchable PDFs",
       {"language"}},
      {zip, "Zip", "One ZIP archive of everything given.", "Any files and folders", "Zipped", {"name"}, true},
      {unzip, "Unzip", "Unpacks archives.", "ZIP, 7z and tar archives", "Unzipped"}};
  return kTools;
}

const FileToolSpec& spec_of(FileTool tool) {
  return *std::ranges::find(file_tools(), tool, &FileToolSpec::tool);
}

Fields RunTool::fields() {
  const auto describe = [] {
    json::object all = schema(FileOptions().fields());
    // One that does not apply is dropped, not refused.
    all.erase("additionalProperties");
    return all;
  };
  const auto keep = [this](const json::value& value) {
    if (!value.is_object()) fail(Code::invalid_params, "`options` must be an object.");
    options = value.get_object();
  };
  return {{"tool", &tool, "The file tool.", {.required = true, .choices = names_of<FileTool>()}},
          {"files",
           &files,
           "Absolute or under ~. A folder gives its files.",
           {.required = true, .min = 1, .max = kMostFiles}},
          {"options", Custom{describe, keep}, "list_file_tools says which tool takes which."}};
}

}  // namespace deskgate::api
