// deskgate-file-tools: does one job, as confined_worker.h describes. The daemon starts it.
#include <clocale>

#include "platform/linux/filetools/worker/tools.h"
#include "tools/filetools/parallel.h"

namespace deskgate::platform::filetools {
namespace {

using api::FileTool;

void on_each(const Work& work, void (*step)(const Work&, const Input&)) {
  const std::vector<Source>& sources = work.job.sources;
  tools::filetools::in_parallel(sources.size(), work.job.lanes, {},
                                [&](std::size_t index, const std::stop_token&) {
                                  concerning(sources[index], [&] { step(work, Input(sources[index])); });
                                });
}

void check_image_or_pdf(const Work& work, const Input& input) {
  input.format() == Format::pdf ? check_pdf(work, input) : check_image(work, input);
}

void strip_image_or_pdf(const Work& work, const Input& input) {
  input.format() == Format::pdf ? strip_pdf(work, input) : strip_image(work, input);
}

void do_job(const Work& work) {
  const bool checks = work.job.only_checks();
  switch (work.job.tool) {
    case FileTool::compress_images:
      return on_each(work, checks ? check_image : compress_image);
    case FileTool::resize_images:
      return on_each(work, checks ? check_image : resize_image);
    case FileTool::convert_images:
      return on_each(work, checks ? check_image : convert_image);
    case FileTool::strip_metadata:
      return on_each(work, checks ? check_image_or_pdf : strip_image_or_pdf);
    case FileTool::compress_pdf:
      return on_each(work, checks ? check_pdf : compress_pdf);
    case FileTool::merge_pdf:
      return checks ? on_each(work, check_pdf) : merge_pdfs(work);
    case FileTool::split_pdf:
      return on_each(work, checks ? check_pdf : split_pdf);
    case FileTool::images_to_pdf:
      return checks ? on_each(work, check_image) : images_to_pdf(work);
    case FileTool::ocr_pdf:
      if (checks) check_ocr_language(work);
      return on_each(work, checks ? check_pdf : ocr_pdf);
    case FileTool::zip:
      return zip(work);
    case FileTool::unzip:
      return on_each(work, checks ? check_archive : unzip);
  }
}

}  // namespace
}  // namespace deskgate::platform::filetools

int main() {
  using namespace deskgate;
  using namespace deskgate::platform::filetools;
  // libarchive converts names to the locale's character set.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  try {
    const auto job = tools::filetools::Job::decode(read_file("/dev/stdin"));
    do_job({job, api::parse<api::FileOptions>(job.options)});
    return 0;
  } catch (const Failure& failure) {
    say({{"code", name_of(failure.code())}, {"failure", failure.what()}});
  } catch (const std::exception&) {
    say({{"code", "failed"}, {"failure", "One of the files is damaged, or they need too much memory."}});
  }
  return 1;
}
