#include "tools/filetools/run_tool.h"

#include <fmt/ranges.h>

#include "base/home.h"
#include "base/size.h"
#include "base/text.h"
#include "tools/filetools/limits.h"
#include "tools/numbers/numbers.h"
#include "tools/numbers/paths.h"

namespace deskgate::tools::filetools {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostListed = 100;

json::object listing() {
  json::array tools;
  for (const api::FileToolSpec& spec : api::file_tools()) {
    api::FileOptions defaults;
    const json::object options = api::schema(spec.fields(defaults));
    tools.push_back({{"name", name_of(spec.tool)},
                     {"description", spec.description},
                     {"takes", spec.takes},
                     {"options", options.at("properties")}});
  }
  const json::object limits{{"files", api::RunTool::kMostFiles},
                            {"image_or_pdf_bytes", kMostDocumentBytes},
                            {"pixels", kMostPixels},
                            {"pages", kMostPages},
                            {"ocr_pages", kMostOcrPages},
                            {"archive_entries", kMostArchiveEntries},
                            {"archive_bytes", kMostArchiveBytes}};
  return {{"tools", std::move(tools)}, {"limits", limits}};
}

fs::path resolved(const fs::path& path) {
  std::error_code unreadable;
  return fs::weakly_canonical(path, unreadable);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// Where an agent may take files from.
class Reach {
 public:
  explicit Reach(const Parts& parts) : home_(resolved(parts.home)), open_(parts.covered()) {
    open_.push_back(home_);
    for (const fs::path& folder : parts.own) own_.push_back(resolved(folder));
  }

  // It is checked before it is looked for, so that a refusal does not tell whether it exists.
  fs::path find(const std::string& given) const {
    const fs::path path = expand_home(given, home_);
    if (!path.is_absolute())
      fail(Code::invalid_params, "{} must be an absolute path, or start with ~/.", given);
    fs::path real = resolved(numbers::unmask_path(path));
    check(real, given);
    return real;
  }

  void check(const fs::path& real, const std::string& given) const {
    const auto in_plain_sight = [&](const fs::path& folder) {
      return lies_in(real, folder) && real.string().find("/.", folder.string().size()) == std::string::npos;
    };
    const auto touches = [&](const fs::path& folder) {
      return lies_in(real, folder) || lies_in(folder, real);
    };
    if (real == home_ || std::ranges::none_of(open_, in_plain_sight) || std::ranges::any_of(own_, touches)) {
      fail(Code::blocked, "{} is not one of the user's personal files, in the home folder and not hidden.",
           given);
    }
  }

 private:
  fs::path home_;
  std::vector<fs::path> open_;
  std::vector<fs::path> own_;
};

gate::Notice notice_of(const Order& order) {
  std::vector<std::string> options;
  for (const auto& [name, value] : order.options) {
    options.push_back(fmt::format("{} {}", std::string_view(name),
                                  value.is_string() ? std::string(value.get_string()) : to_text(value)));
  }
  gate::Notice notice{
      .title = order.title(),
      .icon = "document-save-as",
      .facts = {{"Options", options.empty() ? "None" : fmt::to_string(fmt::join(options, ", "))},
                {"New folder", order.output->string()}},
      .note = "The originals stay untouched."};
  for (const Order::Given& one : order.given) {
    const std::string holds = one.folder ? count_of(one.files, "file") + ", " : "";
    notice.details.push_back(
        {.text = fmt::format("{} ({}{})", one.path.string(), holds, size_text(one.bytes)),
         .warning = one.hidden_files == 0 ? ""
                                          : fmt::format("Holds {}, which may be keys or settings.",
                                                        count_of(one.hidden_files, "hidden file"))});
  }
  constexpr std::size_t kMostWarnings = 3;
  const std::size_t shown = std::min(order.notes.size(), kMostWarnings);
  std::ranges::copy(std::span(order.notes).first(shown), std::back_inserter(notice.warnings));
  for (const std::string& note : std::span(order.notes).subspan(shown))
    notice.details.push_back({.text = note});
  return notice;
}

json::object reply_of(const Order& order, const Outcome& outcome) {
  json::array files;
  for (const Made& file : std::span(outcome.files).first(std::min(outcome.files.size(), kMostListed))) {
    files.push_back({{"path", numbers::mask_path(*order.output / file.name)}, {"size", file.bytes}});
  }
  json::array notes;
  for (const std::string& note :
       std::span(outcome.notes).first(std::min(outcome.notes.size(), kMostListed))) {
    notes.emplace_back(numbers::mask_numbers(note));
  }
  json::object reply{{"output", numbers::mask_path(*order.output)},
                     {"file_count", outcome.files.size()},
                     {"files", std::move(files)},
                     {"bytes_before", order.bytes()},
                     {"bytes_after", outcome.bytes}};
  if (!notes.empty()) reply["notes"] = std::move(notes);
  if (!order.dropped_options.empty()) {
    reply["dropped_options"] = json::array(order.dropped_options.begin(), order.dropped_options.end());
  }
  if (std::max(outcome.files.size(), outcome.notes.size()) > kMostListed) {
    reply["left_out"] =
        fmt::format("Only the first {} files and notes are listed. The folder has every file.", kMostListed);
  }
  return reply;
}

// Messages name files, and a file's name may hold a sensitive number.
template <class Step>
auto masked(const Step& step) {
  try {
    return step();
  } catch (const Failure& failure) {
    throw Failure(failure.code(), numbers::mask_numbers(failure.what()), failure.effect());
  }
}

api::Result run_order(const Order& order, const gate::Permit& permit, Workshop& workshop) {
  Board::Run run = workshop.board().begin(permit.session().caller().name, order.title());
  const std::stop_callback pass_on(permit.stop(), [&] { run.cancel.request_stop(); });
  try {
    const auto progress = [&](std::string_view message) { permit.progress(message); };
    return api::Result::of(reply_of(order, workshop.carry_out(order, run, progress)));
  } catch (const Failure&) {
    permit.check();
    if (run.cancel.stop_requested()) fail(Code::stopped, "The user cancelled the run.");
    throw;
  }
}

gate::Plan plan_run(const api::RunTool& asked, gate::Inquiry& inquiry, const Parts& parts) {
  inquiry.target = numbers::mask_numbers(fmt::format("{} {}", asked.tool, asked.files.front()));
  const Reach reach(parts);
  Request request{.tool = *named<api::FileTool>(asked.tool), .options = asked.options};
  for (const std::string& file : asked.files) request.files.push_back(reach.find(file));
  const std::shared_ptr<const Order> order = parts.workshop.plan(request, inquiry.stop);
  // A link may have been put in the way meanwhile.
  for (const Order::Given& one : order->given) reach.check(one.path, "A file");

  return {.notice = notice_of(*order),
          .audit = {{"files", order->sources.size()},
                    {"bytes", order->bytes()},
                    {"output", numbers::mask_path(*order->output)}},
          .recheck = [order] { masked([&] { order->recheck(); }); },
          .run =
              [order, &workshop = parts.workshop](gate::Permit permit) {
                return masked([&] { return run_order(*order, permit, workshop); });
              }};
}

}  // namespace

void add_tools(gate::Toolbox& toolbox, const Parts& parts) {
  toolbox.add<api::ListFileTools>([](const api::ListFileTools& /*asked*/, gate::Inquiry& /*inquiry*/) {
    return gate::Plan{.run = [](gate::Permit /*permit*/) { return api::Result::of(listing()); }};
  });
  toolbox.add<api::RunTool>([parts](const api::RunTool& asked, gate::Inquiry& inquiry) {
    return masked([&] { return plan_run(asked, inquiry, parts); });
  });
}

}  // namespace deskgate::tools::filetools
