#include "api/catalog.h"

#include "api/apps.h"
#include "api/commands.h"
#include "api/file_tools.h"
#include "api/files.h"
#include "api/keys.h"
#include "api/rules.h"
#include "api/system.h"

namespace deskgate::api {

std::vector<Spec> catalog() {
  return {
      spec_of<ListApps>(),
      spec_of<StartApp>(),
      spec_of<GetState>(),
      spec_of<InApp<Click>>(),
      spec_of<InApp<Type>>(),
      spec_of<InApp<PressKey>>(),
      spec_of<InApp<Scroll>>(),
      spec_of<InApp<Drag>>(),
      spec_of<InApp<SetValue>>(),
      spec_of<InApp<WaitFor>>(),
      spec_of<Batch>(),
      spec_of<GetHealth>(),
      spec_of<ListProcesses>(),
      spec_of<ListPorts>(),
      spec_of<ListDevServers>(),
      spec_of<ListAgentSessions>(),
      spec_of<ListContainers>(),
      spec_of<GetAiSpace>(),
      spec_of<GetStorage>(),
      spec_of<GetRecording>(),
      spec_of<QuitApp>(),
      spec_of<StopProcess>(),
      spec_of<StopAgentSession>(),
      spec_of<StopContainer>(),
      spec_of<StartRecording>(),
      spec_of<StopRecording>(),
      spec_of<MoveToTrash>(),
      spec_of<SearchFiles>(),
      spec_of<LifeAdmin>(),
      spec_of<Spending>(),
      spec_of<TaxPapers>(),
      spec_of<ReadDocument>(),
      spec_of<ListFileTools>(),
      spec_of<RunTool>(),
      spec_of<RunCommand>(),
      spec_of<ListSavedKeys>(),
      spec_of<HttpRequest>(),
      spec_of<RequestRule>(),
  };
}

}  // namespace deskgate::api
