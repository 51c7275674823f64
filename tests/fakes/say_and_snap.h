// Two small tools for testing what stands in front of the gate.
#pragma once

#include "fakes/world.h"

namespace deskgate::fakes {

// A read that returns its text. With `wait` it first reports progress, and then blocks until it is cut short.
struct Say {
  static constexpr api::About about{"say", "Say", gate::Kind::read, true, "Returns its text."};
  std::string text;
  bool wait = false;
  api::Fields fields() { return {{"text", &text, "What to say."}, {"wait", &wait, "Never finish."}}; }
};

// An action that returns an object and a picture.
struct Snap {
  static constexpr api::About about{"snap", "Snap", gate::Kind::action, false, "Takes a picture."};
  static api::Fields fields() { return {}; }
};

inline void add_say_and_snap(gate::Toolbox& toolbox) {
  toolbox.add<Say>([](const Say& say, gate::Inquiry& /*inquiry*/) {
    return gate::Plan{.run = [say](gate::Permit permit) {
      if (say.wait) permit.progress("Waiting");
      while (say.wait) permit.sleep(1s);
      return api::Result{.text = say.text};
    }};
  });
  toolbox.add<Snap>([](const Snap& /*snap*/, gate::Inquiry& /*inquiry*/) {
    return gate::Plan{.run = [](gate::Permit /*permit*/) {
      return api::Result{.structured = json::object{{"width", 1}}, .images = {{"image/jpeg", "jpeg"}}};
    }};
  });
}

}  // namespace deskgate::fakes
