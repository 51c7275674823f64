#include "api/catalog.h"

#include "api/apps.h"

namespace deskgate::api {

std::vector<Spec> catalog() {
  return {
      spec_of<ListApps>(),       spec_of<StartApp>(),    spec_of<GetState>(),
      spec_of<InApp<Click>>(),   spec_of<InApp<Type>>(), spec_of<InApp<PressKey>>(),
      spec_of<InApp<Scroll>>(),  spec_of<InApp<Drag>>(), spec_of<InApp<SetValue>>(),
      spec_of<InApp<WaitFor>>(), spec_of<Batch>(),
  };
}

}  // namespace deskgate::api
