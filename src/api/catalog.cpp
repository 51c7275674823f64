#include "api/catalog.h"

#include "api/apps.h"
#include "api/commands.h"
#include "api/file_tools.h"
#include "api/keys.h"
#include "api/rules.h"

namespace deskgate::api {

std::vector<Spec> catalog() {
  return {
      spec_of<ListApps>(),       spec_of<StartApp>(),    spec_of<GetState>(),
      spec_of<InApp<Click>>(),   spec_of<InApp<Type>>(), spec_of<InApp<PressKey>>(),
      spec_of<InApp<Scroll>>(),  spec_of<InApp<Drag>>(), spec_of<InApp<SetValue>>(),
      spec_of<InApp<WaitFor>>(), spec_of<Batch>(),       spec_of<ListFileTools>(),
      spec_of<RunTool>(),        spec_of<RunCommand>(),  spec_of<ListSavedKeys>(),
      spec_of<HttpRequest>(),    spec_of<RequestRule>(),
  };
}

}  // namespace deskgate::api
