// Every family of tools. Each is a class with a file in this folder, which puts its tools in the toolbox.
#pragma once

#include "daemon/apps.h"
#include "daemon/commands.h"
#include "daemon/core.h"
#include "daemon/file_tools.h"
#include "daemon/files.h"
#include "daemon/hooks.h"
#include "daemon/keys.h"
#include "daemon/rules.h"
#include "daemon/servers.h"
#include "daemon/system.h"

namespace deskgate::daemon {

struct Tools {
  Core& core;
  Envoy* envoy;

  AppTools apps{core, envoy};
  FileTools file_tools{core};
  SystemTools system{core, apps.desktop()};
  FilesAndPapers files{core};
  CommandTools commands{core};
  HookTools hooks{core};
  KeyTools keys{core};
  RuleTools rules{core};
  ServerTools servers{core};
};

}  // namespace deskgate::daemon
