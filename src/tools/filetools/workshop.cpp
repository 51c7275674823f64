#include "tools/filetools/workshop.h"

#include <fmt/ranges.h>

#include "base/failure.h"
#include "base/size.h"
#include "base/text.h"
#include "tools/filetools/parallel.h"

namespace deskgate::tools::filetools {

namespace fs = std::filesystem;

namespace {

// Results must not be open to more people than their sources were.
bool any_is_private(const Order& order) {
  return std::ranges::any_of(order.sources, [&](const Source& source) {
    const auto closed = [](const fs::path& path) {
      return (fs::status(path).permissions() & fs::perms::others_read) == fs::perms::none;
    };
    const fs::path folder = source.path.parent_path();
    return closed(source.path) || (folder != order.output->parent_path() && closed(folder));
  });
}

std::string in_words(const Outcome& outcome) {
  constexpr std::size_t kMostNotes = 3;
  const std::size_t shown = std::min(outcome.notes.size(), kMostNotes);
  const std::size_t more = outcome.notes.size() - shown;
  return fmt::format("Made {}, {}{}{}{}", count_of(outcome.files.size(), "file"), size_text(outcome.bytes),
                     shown > 0 ? ". " : "", fmt::join(std::span(outcome.notes).first(shown), " "),
                     more > 0 ? fmt::format(" And {}.", count_of(more, "more note")) : "");
}

}  // namespace

Workshop::Workshop(Worker& worker, gate::History& history, fs::path home, std::size_t lanes)
    : worker_(worker), history_(history), home_(std::move(home)), lanes_(lanes) {
  constexpr std::size_t kLookBack = 1'000;
  for (const gate::HistoryEntry& entry : history_.page(std::nullopt, kLookBack)) {
    if (entry.tool != api::RunTool::about.name || !entry.outcome.empty()) continue;
    Staging::sweep(std::string(entry.data.at("staging").as_string()));
    gate::try_to_conclude(history_, entry.id, "Cut short when deskgate ended");
  }
}

std::shared_ptr<const Order> Workshop::plan(const Request& request, const std::stop_token& stop) {
  const auto order = std::make_shared<Order>(Order::of(request));
  // Zipping reads no file's format, so there is nothing more to check.
  if (request.tool != api::FileTool::zip) {
    const Job check{
        .tool = request.tool, .options = order->options, .sources = order->sources, .lanes = lanes_};
    const Notes notes = worker_.work(check, stop, [](std::string_view /*message*/) {});
    order->notes.insert(order->notes.end(), notes.begin(), notes.end());
  }
  order->output = reserve_output(*order);
  return order;
}

std::shared_ptr<const fs::path> Workshop::reserve_output(const Order& order) {
  const fs::path beside = order.given.front().path.parent_path();
  const fs::path parent = ::access(beside.c_str(), W_OK) == 0 ? beside : home_;

  const std::scoped_lock lock(reserving_);
  reserved_.remove_if([](const auto& one) { return one.expired(); });
  const auto taken = [&](const fs::path& path) {
    return fs::exists(fs::symlink_status(path)) || std::ranges::any_of(reserved_, [&](const auto& one) {
             const auto held = one.lock();
             return held && *held == path;
           });
  };
  fs::path path = parent / order.spec.folder;
  for (int number = 2; taken(path); ++number) path = parent / fmt::format("{} {}", order.spec.folder, number);
  auto output = std::make_shared<const fs::path>(std::move(path));
  reserved_.emplace_back(output);
  return output;
}

Outcome Workshop::carry_out(const Order& order, Board::Run run, const Progress& progress) {
  const auto show = [&](Board::State state, std::string_view words) {
    run.state = state;
    run.words = words;
    board_.update(run);
  };
  run.title = order.title();
  run.output = *order.output;
  const fs::path place = Staging::place_for(run.output);
  std::optional<std::int64_t> entry;
  try {
    entry = history_.add({.origin = run.origin,
                          .tool = std::string(api::RunTool::about.name),
                          .title = run.title,
                          .target = summary_of(order),
                          .data = {{"staging", place.string()}}});
    Outcome outcome = make(order, place, run.cancel.get_token(), [&](std::string_view message) {
      show(Board::State::running, message);
      if (progress) progress(message);
    });
    gate::try_to_conclude(history_, *entry, in_words(outcome), {{"folder", run.output.string()}});
    show(Board::State::done, in_words(outcome));
    return outcome;
  } catch (const std::exception& error) {
    const std::string words = run.cancel.stop_requested() ? "Cancelled" : error.what();
    if (entry) gate::try_to_conclude(history_, *entry, words);
    show(Board::State::failed, words);
    throw;
  }
}

Outcome Workshop::make(const Order& order, const fs::path& place, const std::stop_token& stop,
                       const Progress& progress) try {
  const Staging staging(place);
  const std::size_t jobs = order.spec.combines ? 1 : order.sources.size();
  std::vector<Notes> notes(jobs);
  std::mutex reporting;
  std::size_t done = 0;
  const auto report = [&](std::string_view detail, std::size_t finished) {
    const std::scoped_lock lock(reporting);
    done += finished;
    const std::string count = fmt::format("{} of {} done", done, count_of(jobs, "file"));
    if (jobs > 1) progress(detail.empty() ? count : fmt::format("{}; {}", count, detail));
    if (jobs == 1 && !detail.empty()) progress(detail);
  };

  in_parallel(jobs, lanes_, stop, [&](std::size_t index, const std::stop_token& ending) {
    const Job job{.tool = order.spec.tool,
                  .options = order.options,
                  .sources = order.spec.combines ? order.sources : std::vector{order.sources[index]},
                  .results = staging.results(index),
                  .scratch = staging.scratch(index),
                  .lanes = std::max<std::size_t>(lanes_ / jobs, 1)};
    notes[index] = worker_.work(job, ending, [&](std::string_view detail) { report(detail, 0); });
    fs::remove_all(job.scratch);
    report("", 1);
  });
  // A file that was written to while it was read has given a result that is neither the old nor the new.
  order.recheck();

  Outcome outcome{.files = staging.publish(jobs, *order.output, any_is_private(order)), .notes = order.notes};
  for (const Made& file : outcome.files) outcome.bytes += file.bytes;
  for (const Notes& some : notes) outcome.notes.insert(outcome.notes.end(), some.begin(), some.end());
  return outcome;
} catch (const fs::filesystem_error& error) {
  fail(Code::failed, "Cannot make {}: {}.", order.output->string(), error.code().message());
}

}  // namespace deskgate::tools::filetools
