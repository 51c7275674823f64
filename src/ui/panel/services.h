#pragma once

#include "base/clock.h"
#include "gate/controls.h"

namespace deskgate::setup {
class Assistant;
}
namespace deskgate::tools::filetools {
class Desk;
}
namespace deskgate::tools::system {
class Bin;
class Health;
class Recorder;
class Storage;
}  // namespace deskgate::tools::system

namespace deskgate::tools::files {
class Keeper;
}  // namespace deskgate::tools::files

namespace deskgate::ui {

// What the windows show and change. All of it outlives them. No Qt here: the daemon fills it in.
struct Services {
  const Clock& clock;
  gate::Approvals& approvals;
  gate::Controls& controls;
  const tools::files::Keeper& files;
  tools::filetools::Desk& file_tools;
  tools::system::Health& health;
  tools::system::Recorder& recorder;
  const tools::system::Storage& storage;
  tools::system::Bin& bin;
  setup::Assistant& setup;
};

}  // namespace deskgate::ui
