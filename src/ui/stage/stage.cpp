#include "ui/stage/stage.h"

namespace deskgate::ui {
namespace {

Stage* the_stage = nullptr;

}  // namespace

Stage::Stage() {
  the_stage = this;
}

Stage::~Stage() {
  the_stage = nullptr;
}

Stage& Stage::current() {
  return *the_stage;
}

}  // namespace deskgate::ui
