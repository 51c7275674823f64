#include "tools/filetools/desk.h"

#include "base/clock.h"
#include "base/text.h"

namespace deskgate::tools::filetools {

void Desk::select(Selection selection) {
  const std::scoped_lock lock(mutex_);
  selection_ = std::move(selection);
  board().changes().notify();
}

Desk::Selection Desk::selection() const {
  const std::scoped_lock lock(mutex_);
  return selection_;
}

void Desk::start(api::FileTool tool, json::object options) {
  const std::scoped_lock lock(mutex_);
  runs_.remove_if([](const auto& run) { return run.wait_for(0s) == std::future_status::ready; });
  runs_.push_back(
      std::async(std::launch::async, &Desk::run, this, Request{tool, selection_.files, std::move(options)},
                 board().begin(std::string(selection_.origin), std::string(api::spec_of(tool).title))));
}

void Desk::run(const Request& request, Board::Run run) {
  const std::stop_callback on_closing(closing_.get_token(), [&] { run.cancel.request_stop(); });
  std::shared_ptr<const Order> order;
  const auto record = [&](std::string_view outcome) {
    log_.write({{"caller", run.origin},
                {"session", ""},
                {"tool", api::RunTool::about.name},
                {"target", order->title()},
                {"decision", "allow"},
                {"rule", "The user ran it"},
                {"outcome", outcome}});
  };
  try {
    order = workshop_.plan(request, run.cancel.get_token());
    record("started");
  } catch (const std::exception& error) {
    run.state = Board::State::failed;
    run.words = error.what();
    return board().update(run);
  }
  try {
    workshop_.carry_out(*order, run);
  } catch (const std::exception&) {
    return record(run.cancel.stop_requested() ? "stopped" : "failed");
  }
  record("ok");
}

api::FileTool likely_tool(const std::filesystem::path& file) {
  const std::string extension = fold(file.extension().string());
  const auto among = [&](std::initializer_list<std::string_view> some) {
    return std::ranges::count(some, extension) > 0;
  };
  if (among({".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".gif"})) {
    return api::FileTool::compress_images;
  }
  if (among({".zip", ".7z", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst"})) return api::FileTool::unzip;
  return extension == ".pdf" ? api::FileTool::compress_pdf : api::FileTool::zip;
}

}  // namespace deskgate::tools::filetools
