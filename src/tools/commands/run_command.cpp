#include "tools/commands/run_command.h"

#include <algorithm>
#include <future>

#include "api/commands.h"
#include "base/text.h"
#include "base/utf8.h"
#include "tools/commands/held_folder.h"
#include "tools/commands/output.h"
#include "tools/masking/key_mask.h"
#include "tools/masking/secrets.h"

namespace deskgate::tools::commands {
namespace {

constexpr std::int64_t kDefaultSeconds = 120;
constexpr std::string_view kSurvivors = "Some of its processes could not be ended, and may still run.";

// What the card shows, and all that runs.
struct Order {
  std::string command;
  HeldFolder folder;
  std::optional<std::chrono::seconds> limit;
  bool background = false;
  std::vector<gate::SavedKey> keys;
};

// An order under way.
class Run {
 public:
  Run(const Order& order, const gate::Permit& permit, const Parts& parts)
      : history_(parts.history), limit_(order.limit) {
    Shell::Launch launch{
        .command = order.command, .folder = order.folder.descriptor(), .linger = order.background};
    for (const gate::SavedKey& key : order.keys) {
      launch.environment[key.env] = parts.keys.value_of(key, permit.stop());
      mask_.add(key.name, launch.environment[key.env]);
    }
    // Unlocking the keyring can take the user a while.
    permit.check();
    order.folder.recheck();
    masked_command_ = masking::mask_secrets(mask_.apply(order.command));
    entry_ = history_.add({.origin = permit.session().caller().name,
                           .tool = std::string(api::RunCommand::about.name),
                           .title = fmt::format("Ran a command in {}", order.folder.path().string()),
                           .target = masked_command_});
    try {
      process_ = parts.shell.start(launch);
    } catch (const Failure&) {
      gate::try_to_conclude(history_, entry_, "Could not start");
      throw;
    }
  }

  std::int64_t pid() const { return process_->pid(); }
  const std::string& masked_command() const { return masked_command_; }

  // The sink never sees a key.
  Process::Ending finish(const Process::Sink& sink, const std::stop_token& stop) {
    std::map<Stream, masking::KeyMask> masks{{Stream::out, mask_}, {Stream::err, mask_}};
    const Process::Ending ending = process_->wait(
        [&](Stream stream, std::string_view bytes) { sink(stream, masks[stream].feed(bytes)); }, stop,
        limit_);
    if (ending.exit_code) {
      for (auto& [stream, mask] : masks) sink(stream, mask.finish());
    }
    gate::try_to_conclude(history_, entry_, in_words(ending, stop));
    return ending;
  }

  static std::string in_words(const Process::Ending& ending, const std::stop_token& stop) {
    const std::string cut = stop.stop_requested() ? "Stopped" : "Timed out";
    const std::string how = ending.exit_code ? fmt::format("Exit code {}", *ending.exit_code) : cut;
    return ending.survivors ? fmt::format("{}. {}", how, kSurvivors) : how;
  }

 private:
  gate::History& history_;
  std::optional<Duration> limit_;
  masking::KeyMask mask_;
  std::string masked_command_;
  std::int64_t entry_ = 0;
  std::unique_ptr<Process> process_;
};

api::Result run_to_the_end(const Order& order, const gate::Permit& permit, const Parts& parts) {
  Excerpt out;
  Excerpt err;
  const auto keep = [&](Stream stream, std::string_view bytes) {
    (stream == Stream::out ? out : err).add(bytes);
  };
  const Process::Ending ending = Run(order, permit, parts).finish(keep, permit.stop());
  json::object result{{"stdout", out.text()}, {"stderr", err.text()}};
  if (ending.survivors) result["warning"] = kSurvivors;
  if (ending.exit_code) {
    result["exit_code"] = *ending.exit_code;
    return api::Result::of(std::move(result));
  }
  const Failure cause = permit.interruption().value_or(Failure(
      Code::timeout,
      fmt::format("The command took more than {} s. Give a longer `timeout_sec`, or use `background`.",
                  order.limit->count())));
  throw Failure(cause.code(),
                fmt::format("{} It was ended, having printed {}.", cause.what(), to_text(result)),
                Effect::partial);
}

api::Result leave_running(const Order& order, const gate::Permit& permit, const Parts& parts) {
  json::object result;
  const auto ended = std::make_shared<std::promise<json::object>>();
  std::future<json::object> end = ended->get_future();
  const auto start = [&](const std::filesystem::path& file) -> Background::Work {
    const auto log = std::make_shared<LogFile>(file);
    const auto run = std::make_shared<Run>(order, permit, parts);
    result = {{"pid", run->pid()}, {"log", file.string()}};
    const auto finish = [log, run, ended](const std::stop_token& stop) {
      Excerpt output;
      const auto keep = [&](Stream /*stream*/, std::string_view bytes) {
        log->add(bytes), output.add(bytes);
      };
      const std::string how = Run::in_words(run->finish(keep, stop), stop);
      log->add(fmt::format("\n[deskgate: {}]\n", how));
      ended->set_value({{"ended", how}, {"output", output.text()}});
    };
    return {fmt::format("{} (pid {})", shorten(run->masked_command(), 80), run->pid()), finish};
  };
  parts.background.run(start, permit);
  if (end.wait_for(parts.first_moments) == std::future_status::ready) {
    const json::object last = end.get();
    result.insert(last.begin(), last.end());
  }
  return api::Result::of(std::move(result));
}

std::vector<gate::SavedKey> keys_for_command(const std::vector<std::string>& names, const gate::Keys& keys) {
  std::vector<gate::SavedKey> found;
  for (const std::string& name : names) {
    gate::SavedKey key = keys.find(name);
    if (key.env.empty()) {
      fail(Code::blocked, "The key `{}` was saved without --env, so no command gets it. Use http_request.",
           name);
    }
    if (std::ranges::count(found, key.env, &gate::SavedKey::env) > 0) {
      fail(Code::invalid_params, "Two of `saved_keys` would go in {}.", key.env);
    }
    found.push_back(std::move(key));
  }
  return found;
}

gate::Notice notice_of(const Order& order) {
  gate::Notice notice{
      .title = order.background ? "Run a command in the background" : "Run a command",
      .icon = "utilities-terminal",
      .facts = {{"Folder", order.folder.path().string()},
                {"Time limit", order.limit ? count_of(order.limit->count(), "second") : "None"}},
      .command = order.command,
      .warnings = {"What a command will touch cannot be established. It can do whatever you can."}};
  for (const gate::SavedKey& key : order.keys) {
    notice.warnings.push_back(fmt::format("It gets the key {} as {}, and can keep it.", key.name, key.env));
  }
  return notice;
}

gate::Plan plan_command(const api::RunCommand& asked, gate::Inquiry& inquiry, const Parts& parts) {
  inquiry.target = masking::mask_secrets(asked.command);
  const auto seconds = asked.background ? asked.timeout_sec : asked.timeout_sec.value_or(kDefaultSeconds);
  const auto order =
      std::make_shared<const Order>(Order{.command = asked.command,
                                          .folder = HeldFolder(asked.cwd, parts.home),
                                          .limit = std::optional<std::chrono::seconds>(seconds),
                                          .background = asked.background,
                                          .keys = keys_for_command(asked.saved_keys, parts.keys)});
  if (order->background) parts.background.check_room();

  const auto tightest_key = [order, &keys = parts.keys] {
    gate::Rule tightest = gate::Rule::ask;
    for (const gate::SavedKey& key : order->keys) tightest = std::max(tightest, keys.setting_of(key));
    return tightest;
  };
  return {.key_setting = tightest_key,
          .notice = notice_of(*order),
          .audit = {{"folder", order->folder.path().string()},
                    {"command_characters", utf8::length(asked.command)},
                    {"keys", json::array(asked.saved_keys.begin(), asked.saved_keys.end())}},
          .recheck = [order] { order->folder.recheck(); },
          .run =
              [order, parts](gate::Permit permit) {
                return order->background ? leave_running(*order, permit, parts)
                                         : run_to_the_end(*order, permit, parts);
              }};
}

}  // namespace

void add_tools(gate::Toolbox& toolbox, const Parts& parts) {
  toolbox.add<api::RunCommand>([parts](const api::RunCommand& asked, gate::Inquiry& inquiry) {
    return plan_command(asked, inquiry, parts);
  });
}

}  // namespace deskgate::tools::commands
