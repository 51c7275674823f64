// Every built-in tool, as its arguments.
#pragma once

#include <tuple>

#include "api/apps.h"
#include "api/commands.h"
#include "api/file_tools.h"
#include "api/files.h"
#include "api/keys.h"
#include "api/rules.h"
#include "api/system.h"

namespace deskgate::api {

using BuiltIn =
    std::tuple<ListApps, StartApp, GetState, InApp<Click>, InApp<Type>, InApp<PressKey>, InApp<Scroll>,
               InApp<Drag>, InApp<SetValue>, InApp<WaitFor>, Batch, GetHealth, ListProcesses, ListPorts,
               ListDevServers, ListAgentSessions, ListContainers, GetAiSpace, GetStorage, GetRecording,
               QuitApp, StopProcess, StopAgentSession, StopContainer, StartRecording, StopRecording,
               MoveToTrash, SearchFiles, LifeAdmin, Spending, TaxPapers, ReadDocument, ListFileTools, RunTool,
               RunCommand, ListSavedKeys, HttpRequest, RequestRule>;

}  // namespace deskgate::api
