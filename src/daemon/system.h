#pragma once

#include "daemon/apps.h"
#include "platform/linux/disk/disk.h"
#include "platform/linux/disk/trash.h"
#include "platform/linux/docker/engines.h"
#include "platform/linux/proc/sensors.h"
#include "platform/linux/proc/sockets.h"
#include "platform/linux/recordings/recordings.h"
#include "tools/system/health/health.h"
#include "tools/system/health/recorder.h"
#include "tools/system/processes/machine.h"
#include "tools/system/storage/move_to_trash.h"

namespace deskgate::daemon {

class SystemTools {
 public:
  SystemTools(Core& core, const apps::Desktop& desktop) : core_(core), desktop_(desktop) {
    tools::system::add_get_health(core.toolbox, health_);
    tools::system::add_recording_tools(core.toolbox, recorder_);
    tools::system::add_listings(core.toolbox, machine_);
    tools::system::add_stopping(core.toolbox, machine_);
    tools::system::add_quit_app(core.toolbox, machine_);
    tools::system::add_container_tools(core.toolbox, engines_, core.state.history);
    tools::system::add_storage_reads(core.toolbox, storage_);
    tools::system::add_move_to_trash(core.toolbox, trashing_);
  }

  // For the panel and the command line.
  tools::system::Health& health() { return health_; }
  tools::system::Recorder& recorder() { return recorder_; }
  const tools::system::Storage& storage() const { return storage_; }
  tools::system::Bin& bin() { return bin_; }

 private:
  Core& core_;
  const apps::Desktop& desktop_;
  const tools::system::Places places_ = tools::system::Places::of(core_.paths);

  platform::proc::Processes processes_;
  platform::proc::Sockets sockets_;
  platform::proc::Sensors sensors_;
  platform::Engines engines_{core_.paths};
  platform::Recordings recordings_{core_.paths.state / "recordings.db"};
  platform::Disk disk_;
  platform::Trash trash_{places_.data};

  tools::system::Meter meter_{processes_, {}, [this] { return !core_.sessions.all().empty(); }};
  // An agent connects long before it asks what uses the CPU.
  Signal::Subscription connections_ = core_.sessions.changes().listen([this] { meter_.wake(); });
  tools::system::Windowed windowed_{desktop_.windows, desktop_.programs};
  const tools::system::Machine machine_{processes_,          sockets_,          meter_, windowed_,
                                        core_.state.history, desktop_.deny_apps};
  tools::system::Health health_{sensors_, meter_, windowed_, {}};
  tools::system::Recorder recorder_{{sensors_, processes_, recordings_, core_.state.history}};
  tools::system::Watchdog watchdog_{8s};
  const tools::system::Storage storage_{{places_, disk_}, watchdog_};
  tools::system::Bin bin_{trash_, core_.state.history, core_.log, core_.controls.changes()};
  const tools::system::Trashing trashing_{{places_, disk_}, watchdog_, trash_, bin_};
};

}  // namespace deskgate::daemon
