// What the windows need of the display server, and Qt does not offer.
#pragma once

#include <QWidget>
#include <functional>
#include <memory>

namespace deskgate::ui {

// Watches one window for as long as it lives.
class Watch {
 public:
  virtual ~Watch() = default;
  // Tells of an uncovering now, if the news is already on its way.
  virtual void catch_up() = 0;
  // Whether the click or key that is being handled is a person's, as far as the desktop can tell.
  virtual bool saw_only_a_person() = 0;
};

// There is one, as there is one QApplication.
class Stage {
 public:
  enum class Place { middle, top_edge };

  Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage();

  static Stage& current();

  virtual std::unique_ptr<Watch> watch(QWidget& window, std::function<void()> on_uncovered) = 0;
  // Shows the window above all others, without the keyboard. `place` is for where it cannot place itself.
  virtual void show_above(QWidget& window, Place place) = 0;
  // Lets other windows come in front of one that shows.
  virtual void step_back(QWidget& window) = 0;
};

}  // namespace deskgate::ui
